#include "isa/control/registers.hpp"

#include <fmt/core.h>

#include <bit>

#include "isa/control/leftovers.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

Registers& registers(const Call& call) {
    return call.core().state<Registers>();
}

// The calls that last switched each mode on.
struct ModeSetters {
    struct Setter {
        SiteId site = 0;
        std::string_view mnemonic;
    };

    Setter count_mode, atomic_mode;
};

void set_ctrl(const Call& call, uint64_t value) {
    const bool counted = registers(call).counts_elements();
    registers(call).ctrl = value;
    if (!counted) call.core().state<ModeSetters>().count_mode = {call.site(), call.mnemonic()};
}

constexpr uint64_t bit(int number) {
    return uint64_t{1} << number;
}

void read_ctrl(Call& call) {
    call.result = registers(call).ctrl | call.target().fixed_ctrl_bits;
}

void write_ctrl(Call& call) {
    // Bit 0 switches the performance counters on; 46 and 47 choose the cube's short float format.
    constexpr uint64_t kModelled =
        bit(0) | bit(46) | bit(47) | bit(Registers::kCountModeBit) | bit(Registers::kWrapBit);
    const auto value = static_cast<uint64_t>(call.integer(0));
    if (const uint64_t others = (value & ~kModelled) ^ call.target().fixed_ctrl_bits; others != 0) {
        const int first = std::countr_zero(others);
        call.unsupported(fmt::format("with bit {} {}", first, (value & bit(first)) != 0 ? "set" : "clear"));
    }
    set_ctrl(call, value);
}

void set_vector_mask(Call& call) {
    registers(call).mask_high = call.integer(0);
    registers(call).mask_low = call.integer(1);
}

template <bool kCounts>
void set_mask_mode(Call& call) {
    Registers changed = registers(call);
    changed.set_ctrl_bit(Registers::kCountModeBit, kCounts);
    set_ctrl(call, changed.ctrl);
}

template <Type kType>
void set_atomic_type(Call& call) {
    registers(call).atomic_type = kType;
    call.core().state<ModeSetters>().atomic_mode = {call.site(), call.mnemonic()};
}

template <AtomicOp kOp>
void set_atomic_op(Call& call) {
    registers(call).atomic_op = kOp;
}

constexpr auto kQuery = Lowering::Kind::Query;

const Registration kRegistered{
    {"get_ctrl", read_ctrl, kQuery},
    {"set_ctrl", write_ctrl, kQuery},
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

void report_leftover_modes(Issuer& core) {
    const auto report = [&](const ModeSetters::Setter& setter, const std::string& mode,
                            const std::string& reset) {
        if (setter.site == 0) return;  // an earlier task left it so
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
