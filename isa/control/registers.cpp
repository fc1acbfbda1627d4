#include "isa/control/registers.hpp"

#include <fmt/format.h>

#include <bit>

#include "isa/control/leftovers.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

Registers registers(const Call& call) {
    return call.core().peek<Registers>();
}

constexpr uint64_t bit(int number) {
    return uint64_t{1} << number;
}

void read_ctrl(Call& call) {
    call.result = registers(call).ctrl | call.target().fixed_ctrl_bits;
}

void write_ctrl(Call& call) {
    // Bit 0 switches the performance counters on; 46 and 47 choose the cube's short float format; 51 has the
    // cube go by rows or by columns, which changes no sum.
    constexpr uint64_t kModelled =
        bit(0) | bit(46) | bit(47) | bit(51) | bit(Registers::kCountModeBit) | bit(Registers::kWrapBit);
    const auto value = static_cast<uint64_t>(call.integer(0));
    if (const uint64_t others = (value & ~kModelled) ^ call.target().fixed_ctrl_bits; others != 0) {
        const int first = std::countr_zero(others);
        call.unsupported(fmt::format("with bit {} {}", first, (value & bit(first)) != 0 ? "set" : "clear"));
    }
    Registers changed = registers(call);
    changed.ctrl = value & kModelled;
    update_registers(call, changed);
}

void set_vector_mask(Call& call) {
    Registers changed = registers(call);
    changed.mask_high = call.integer(0);
    changed.mask_low = call.integer(1);
    update_registers(call, changed);
}

template <bool kCounts>
void set_mask_mode(Call& call) {
    Registers changed = registers(call);
    changed.set_ctrl_bit(Registers::kCountModeBit, kCounts);
    update_registers(call, changed);
}

template <Type kType>
void set_atomic_type(Call& call) {
    call.core().state<Registers>().atomic_type = kType;
    call.core().state<ModeSetters>().atomic_mode = {call.site(), call.mnemonic()};
}

template <AtomicOp kOp>
void set_atomic_op(Call& call) {
    call.core().state<Registers>().atomic_op = kOp;
}

void end_atomic_mode(Call& call) {
    Registers changed = registers(call);
    changed.atomic_type.reset();
    update_registers(call, changed);
}

constexpr auto kQuery = Lowering::Kind::Query;

const Registration kRegistered{
    {"get_ctrl", read_ctrl, kQuery},
    {"set_ctrl", write_ctrl, kQuery},
    {"set_vector_mask", set_vector_mask, kQuery},
    {"set_mask_norm", set_mask_mode<false>, kQuery},
    {"set_mask_count", set_mask_mode<true>, kQuery},
    {"set_atomic_none", end_atomic_mode, kQuery},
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

void update_registers(const Call& call, const Registers& changed) {
    const Registers before = registers(call);
    if (before == changed) return;
    call.core().state<Registers>() = changed;
    auto& setters = call.core().state<ModeSetters>();
    if (changed.counts_elements() && !before.counts_elements())
        setters.count_mode = {call.site(), call.mnemonic()};
    if (changed.mask_low != before.mask_low || changed.mask_high != before.mask_high)
        setters.mask = {call.site(), call.mnemonic()};
}

void report_leftover_modes(Issuer& core) {
    const auto report = [&](const ModeSetters::Setter& setter, const std::string& mode,
                            const std::string& reset) {
        if (setter.site == 0 || setter.is_inherited) return;
        Call(core, setter.mnemonic, {}, setter.site)
            .object_to(rule::kEventLeak,
                       mode + " when the kernel returns, and the next kernel on the core inherits that",
                       "call `" + reset + "()` before returning", Severity::Warning);
    };
    const auto& left = core.state<Registers>();
    const auto& setters = core.state<ModeSetters>();
    if (left.counts_elements())
        report(setters.count_mode, "the vector mask is still in count mode", "set_mask_norm");
    if (left.atomic_type) report(setters.atomic_mode, "stores to GM are still atomic", "set_atomic_none");
}

}  // namespace aicsim::isa
