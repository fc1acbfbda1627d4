// The scalar unit's conversions, and the registers of which a kernel in Ascend C asks.
#include "isa/intrinsics/arguments.hpp"
#include "isa/numbers/values.hpp"

namespace aicsim::isa {
namespace {

template <Type kTo, Rounding kRounding>
void convert_scalar(Call& call) {
    call.result = convert_value(kTo, Type::F32, call.scalar(0).bits, kRounding,
                                is_float(kTo) ? Overflow::Natural : Overflow::Saturate);
}

void read_version(Call& call) {
    constexpr uint64_t kCoreVersion = 0x220;
    call.result = kCoreVersion << 32U;
}

const Registration kRegistered{
    on_a2a3("conv_f322f16o", convert_scalar<Type::F16, Rounding::ToOdd>, Lowering::Kind::Query),
    on_a2a3("conv_f322s32a", convert_scalar<Type::I32, Rounding::NearestAway>, Lowering::Kind::Query),
    on_a2a3("conv_f322s32c", convert_scalar<Type::I32, Rounding::Up>, Lowering::Kind::Query),
    on_a2a3("conv_f322s32f", convert_scalar<Type::I32, Rounding::Down>, Lowering::Kind::Query),
    on_a2a3("conv_f322s32r", convert_scalar<Type::I32, Rounding::NearestEven>, Lowering::Kind::Query),
    on_a2a3("get_arch_ver", read_version, Lowering::Kind::Query),
    // Kernels read the program counter only to preload instructions, and a preload changes no value.
    on_a2a3(
        "get_pc", [](Call&) {}, Lowering::Kind::Query),
    on_a2a3(
        "dc_preload", [](Call&) {}, Lowering::Kind::Query),
};

}  // namespace
}  // namespace aicsim::isa
