// a2a3's conversions that scale by the dequantisation register.
#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/intrinsics/lanewise.hpp"
#include "isa/numbers/values.hpp"
#include "isa/vector/elementwise/formulas.hpp"

namespace aicsim::isa {
namespace {

// A half, the word of a conversion to bytes, or the block in UB at which sixteen such words begin.
struct DequantizationScale {
    uint64_t bits = 0;
};

void set_scale(Call& call) {
    const abi::Operand& scale = call.scalar(0);
    if (is_float(scale.type) && scale.type != Type::F16) call.unsupported("with a float");
    call.core().state<DequantizationScale>().bits = scale.bits;
}

void dequantize(Call& call) {
    expect_operands(call, 7);
    Lanewise form = Lanewise::unary(call);
    form.inputs.push_back({.bits = call.core().state<DequantizationScale>().bits & UINT16_MAX});
    form.emit(call, VectorOp::Convert, FloatFormula{multiply, Type::F16, {Type::I32, Type::F16}});
}

// The word holds a float without its low 13 bits, an offset of 9 bits from bit 37, and the sign in bit 46.
uint8_t scaled_to_byte(int16_t value, uint64_t word) {
    const auto scale = std::bit_cast<float>(static_cast<uint32_t>(word) & ~uint32_t{0x1fff});
    const int64_t offset = bit_field(word, 37, 8) - 256 * bit_field(word, 45, 1);
    const double product = round_to_integer(static_cast<float>(value) * scale, Rounding::NearestEven);
    const int64_t sum =
        static_cast<int64_t>(std::isnan(product) ? 0 : std::clamp(product, -256.0, 255.0)) + offset;
    return static_cast<uint8_t>(bit_field(word, 46, 1) != 0 ? std::clamp<int64_t>(sum, -128, 127)
                                                            : std::clamp<int64_t>(sum, 0, 255));
}

// The sixteen results of a block fill one half of a block.
template <bool kFromTable, bool kUpperHalf>
void dequantize_to_bytes(Call& call) {
    expect_operands(call, 7);
    constexpr int64_t kPerBlock = kBlock / 2;
    const Strided dst = Strided::of(call, 0, 3, 5, 16);
    const Strided src = Strided::of(call, 1, 4, 6, 16);
    const Lanes lanes = Lanes::masked(call, Type::I16, field(call, 2, 8));
    const auto place_of = [](int64_t lane) {
        return lane / kPerBlock * kBlock + lane % kPerBlock + (kUpperHalf ? kPerBlock : 0);
    };
    Lanes written = lanes;
    for (Sweep& sweep : written.sweeps) {
        for (const LaneRun& run : std::exchange(sweep.runs, {})) {
            for (int64_t lane = run.first, end = 0; lane < run.first + run.count; lane = end) {
                end = std::min(run.first + run.count, round_up(lane + 1, kPerBlock));
                sweep.runs.push_back({place_of(lane), end - lane});
            }
        }
    }
    const uint64_t word = call.core().state<DequantizationScale>().bits;
    const Place table = place_at(Space::Ub, bit_field(word, 0, 14) * kBlock, Type::U64);
    Instruction instruction = vector_intrinsic(VectorOp::Convert, Type::I16, lanes.repeats());
    src.declare(instruction, lanes, Access::Kind::Read);
    if (kFromTable) table.declare(instruction, table.run(0, kPerBlock * 8), Access::Kind::Read);
    dst.declare(instruction, written, Access::Kind::Write);
    instruction.execute = [=](const Memory& memory) {
        std::vector<std::pair<uint64_t, uint8_t>> results;
        lanes.for_each_lane([&](int64_t repeat, int64_t lane) {
            const uint64_t own =
                kFromTable ? memory.load<uint64_t>(Space::Ub, table.address + lane % kPerBlock * 8) : word;
            results.emplace_back(
                dst.address_of(repeat, place_of(lane)),
                scaled_to_byte(memory.load<int16_t>(Space::Ub, src.address_of(repeat, lane)), own));
        });
        for (const auto& [address, byte] : results) memory.store(Space::Ub, address, byte);
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{
    on_a2a3("set_deqscale", set_scale, Lowering::Kind::Query),
    on_a2a3("vconv_deq", dequantize),
    on_a2a3("vconv_deqs162b8l", dequantize_to_bytes<false, false>),
    on_a2a3("vconv_deqs162b8h", dequantize_to_bytes<false, true>),
    on_a2a3("vconv_vdeqs162b8l", dequantize_to_bytes<true, false>),
    on_a2a3("vconv_vdeqs162b8h", dequantize_to_bytes<true, true>),
};

}  // namespace
}  // namespace aicsim::isa
