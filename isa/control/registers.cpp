#include "isa/control/registers.hpp"

#include "isa/call.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

Registers& registers(const Call& call) {
    return call.core().state<Registers>();
}

void set_vector_mask(Call& call) {
    registers(call).mask_high = call.integer(0);
    registers(call).mask_low = call.integer(1);
}

template <bool kCounts>
void set_mask_mode(Call& call) {
    registers(call).set_ctrl_bit(Registers::kCountModeBit, kCounts);
}

template <Type kType>
void set_atomic_type(Call& call) {
    registers(call).atomic_type = kType;
}

template <AtomicOp kOp>
void set_atomic_op(Call& call) {
    registers(call).atomic_op = kOp;
}

constexpr auto kQuery = Lowering::Kind::Query;

const Registration kRegistered{
    {"get_ctrl", [](Call& call) { call.result = registers(call).ctrl; }, kQuery},
    {"set_ctrl", [](Call& call) { registers(call).ctrl = call.integer(0); }, kQuery},
    {"set_vector_mask", set_vector_mask, kQuery},
    {"set_mask_norm", set_mask_mode<false>, kQuery},
    {"set_mask_count", set_mask_mode<true>, kQuery},
    {"set_atomic_none", [](Call& call) { registers(call).atomic_type.reset(); }, kQuery},
    {"set_atomic_f32", set_atomic_type<Type::F32>, kQuery},
    {"set_atomic_f16", set_atomic_type<Type::F16>, kQuery},
    {"set_atomic_bf16", set_atomic_type<Type::BF16>, kQuery},
    {"set_atomic_s8", set_atomic_type<Type::I8>, kQuery},
    {"set_atomic_s16", set_atomic_type<Type::I16>, kQuery},
    {"set_atomic_s32", set_atomic_type<Type::I32>, kQuery},
    {"set_atomic_add", set_atomic_op<AtomicOp::Add>, kQuery},
    {"set_atomic_max", set_atomic_op<AtomicOp::Max>, kQuery},
    {"set_atomic_min", set_atomic_op<AtomicOp::Min>, kQuery},
};

}  // namespace
}  // namespace aicsim::isa
