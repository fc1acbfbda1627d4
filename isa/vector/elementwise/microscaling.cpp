// TQUANT to the MX formats, in which 32 values share a power of two.

#include <bit>
#include <cmath>
#include <vector>

#include "aicsim/options.hpp"
#include "isa/numbers/runs.hpp"
#include "isa/registry.hpp"
#include "isa/vector/checks.hpp"
#include "isa/vector/elementwise/stream.hpp"
#include "isa/vector/passes.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kGroup = 32;
constexpr uint32_t kNanExponent = 0xFF;

struct Format {
    Type type;
    uint32_t largest_exponent;
    float largest;
    uint64_t nan;
};

constexpr Format kFp8{Type::F8E4M3, 8, 448, 0x7F};
constexpr Format kFp4{Type::PackedF4E2M1, 2, 6, 0x7};

// The biased exponent that a group shares. OCP aligns the largest magnitude's exponent with the format's;
// NV rounds up, so that nothing is clipped.
uint32_t shared_exponent(const Format& format, bool rounds_up, float magnitude) {
    constexpr int kFractionBits = 23;
    if (std::isnan(magnitude)) return kNanExponent;
    if (!rounds_up) {
        return std::max(std::bit_cast<uint32_t>(magnitude) >> kFractionBits, format.largest_exponent) -
               format.largest_exponent;
    }
    const float ratio = magnitude * (1 / format.largest);
    return static_cast<uint32_t>(encode_float(Type::F8E8M0, ratio, Rounding::Up, Overflow::Saturate));
}

struct Quantization {
    Format format;
    bool rounds_up;
    bool down_columns;
    bool interleaved;
    Type type;          // of the source
    Extent extent;      // that is quantised
    int64_t read_cols;  // later columns count as zero
    Extent groups;
    Stream dst, src, exponents, maxima, scales;
    Region zeroed;

    [[nodiscard]] uint64_t exponent_address(int64_t row, int64_t col) const {
        return interleaved ? exponents.address_of(row / 2, 2 * col + row % 2)
                           : exponents.address_of(row, col);
    }

    // Calls visit(row, col) for the elements of a group.
    template <class Visit>
    void for_each_member(int64_t group_row, int64_t group_col, Visit visit) const {
        for (int64_t i = 0; i < kGroup; ++i) {
            const int64_t row = down_columns ? group_row * kGroup + i : group_row;
            const int64_t col = down_columns ? group_col : group_col * kGroup + i;
            if (col < extent.cols) visit(row, col);
        }
    }

    void quantize_group(const Memory& memory, const std::vector<float>& values, int64_t group_row,
                        int64_t group_col) const {
        float largest = 0;
        for_each_member(group_row, group_col, [&](int64_t row, int64_t col) {
            const float magnitude = std::fabs(values[row * extent.cols + col]);
            if (std::isnan(magnitude) || magnitude > largest) largest = magnitude;
        });
        const uint32_t exponent = shared_exponent(format, rounds_up, largest);
        const double scale = 1 / decode_float(Type::F8E8M0, exponent);
        // Scales of 16-bit data are bfloat16, and so are OCP's maxima.
        const Type scale_type = type == Type::F32 ? type : Type::BF16;
        const uint64_t maximum = encode_float(rounds_up ? type : scale_type, largest, Rounding::TowardZero);
        store_element(type, memory.at(Space::Ub, maxima.address_of(group_row, group_col)), 0, maximum);
        store_element(type, memory.at(Space::Ub, scales.address_of(group_row, group_col)), 0,
                      encode_float(scale_type, scale));
        memory.store(Space::Ub, exponent_address(group_row, group_col), static_cast<uint8_t>(exponent));
        for_each_member(group_row, group_col, [&](int64_t row, int64_t col) {
            const double scaled = values[row * extent.cols + col] * scale;
            store_element(format.type, memory.at(Space::Ub, dst.address_of(row, 0)), col,
                          std::isnan(scaled)
                              ? format.nan
                              : encode_float(format.type, scaled, Rounding::NearestEven, Overflow::Saturate));
        });
    }

    void execute(const Memory& memory) const {
        std::vector<float> values(static_cast<size_t>(extent.rows * extent.cols));
        for (int64_t row = 0; row < extent.rows; ++row) {
            widen(type, memory.at(Space::Ub, src.address_of(row, 0)), &values[row * extent.cols], read_cols);
        }
        zeroed.for_each_run(
            [&](uint64_t address, uint64_t bytes) { std::memset(memory.at(Space::Ub, address), 0, bytes); });
        for (int64_t row = 0; row < groups.rows; ++row) {
            for (int64_t col = 0; col < groups.cols; ++col) quantize_group(memory, values, row, col);
        }
    }

    void propagate_group(Definedness& definedness, int64_t group_row, int64_t group_col) const {
        Taint taint = 0;
        for_each_member(group_row, group_col, [&](int64_t row, int64_t col) {
            if (col < read_cols)
                taint = either(taint, definedness.of(Space::Ub, src.address_of(row, col), size_of(type)));
        });
        if (taint == 0) return;
        definedness.mark(Space::Ub, exponent_address(group_row, group_col), 1, taint);
        definedness.mark(Space::Ub, maxima.address_of(group_row, group_col), size_of(type), taint);
        definedness.mark(Space::Ub, scales.address_of(group_row, group_col), size_of(type), taint);
        for_each_member(group_row, group_col, [&](int64_t row, int64_t col) {
            definedness.mark(Space::Ub, dst.address_of(row, col), 1, taint);
        });
    }
};

Quantization read_options(const Call& call) {
    using enum pto::MxQuantAlg;
    bool fp4 = call.option("QuantType", pto::QuantType::MXFP8) == pto::QuantType::MXFP4_E2M1;
    bool rounds_up = call.option("QuantScaleAlg", pto::QuantScaleAlg::OCP) == pto::QuantScaleAlg::NV;
    if (call.find_option("MxQuantAlg")) {
        const pto::MxQuantAlg algorithm = call.option("MxQuantAlg", Hif4);
        if (algorithm == Hif4) call.unsupported("to HiF4");
        fp4 = algorithm == OcpMxFp4E2M1 || algorithm == NvMxFp4E2M1;
        rounds_up = algorithm == NvMxFp8E4M3 || algorithm == NvMxFp4E2M1;
    }
    return {fp4 ? kFp4 : kFp8, rounds_up, call.option("GroupAxis", 1) == 0, call.option("Interleave", false),
            call.tile(1).type};
}

// The library lays the outputs out by the source's shape, and mostly ignores their own.
void lay_out(const Call& call, Quantization& q) {
    const Tile src = call.tile(1);
    const Tile exponents = call.tile(2);
    const auto stream = [&](size_t operand, int bits, int64_t cols) {
        return Stream{Stream::Kind::Elements, bits, cols * bits / 8, call.tile(operand).address};
    };
    const bool flat = !q.down_columns && exponents.rows == 1;
    q.extent = {q.down_columns ? round_up<int64_t>(src.valid_rows, kGroup) : src.valid_rows,
                flat ? src.cols : src.valid_cols};
    if (flat && src.cols % kGroup != 0) call.unsupported("with groups that span rows");
    q.groups = q.down_columns ? Extent{q.extent.rows / kGroup, q.extent.cols}
                              : Extent{q.extent.rows, divide_up(q.extent.cols, kGroup)};
    const int64_t group_pitch = q.down_columns ? src.cols : q.groups.cols;
    const int bits = bits_of(q.type);
    q.dst = stream(0, bits_of(q.format.type),
                   q.down_columns && q.format.type == kFp8.type ? call.tile(0).cols : src.cols);
    q.src = stream(1, bits, src.cols);
    q.exponents = stream(2, 8, q.interleaved || (!q.down_columns && !flat) ? exponents.cols : group_pitch);
    q.maxima = stream(3, bits, group_pitch);
    q.scales = stream(4, bits, group_pitch);
    // The rest of each row of a 16-bit source is cleared first.
    q.read_cols = q.type == Type::F32 ? q.extent.cols : std::min<int64_t>(src.valid_cols, q.extent.cols);
    if (q.type != Type::F32 && src.valid_cols < src.cols) {
        q.zeroed = src.block(0, src.valid_cols, src.valid_rows, src.cols - src.valid_cols)[0];
    }
}

void declare_accesses(const Call& call, const Quantization& q, Instruction& instruction) {
    const Extent exponents =
        q.interleaved ? Extent{divide_up(q.groups.rows, 2), 2 * q.groups.cols} : q.groups;
    instruction.reads(call.tile(1), {q.src.region({q.extent.rows, q.read_cols})});
    for (Access& access : instruction.writes(call.tile(1), {q.zeroed})) access.alignment = 1;
    instruction.writes(call.tile(0), {q.dst.region(q.extent)});
    instruction.writes(call.tile(2), {q.exponents.region(exponents)});
    instruction.writes(call.tile(3), {q.maxima.region(q.groups)});
    instruction.writes(call.tile(4), {q.scales.region(q.groups)});
}

void lower_microscaling(Call& call) {
    if (!call.target().has_microscaling) {
        return call.object_to(rule::kInvalidInstruction, "a2a3 has no MX formats for `TQUANT`",
                              "quantise to INT8_SYM or INT8_ASYM, or target a5");
    }
    if (call.is_tile(5)) call.unsupported("with a VecStoreMode");
    Quantization q = read_options(call);
    const Tile src = call.tile(1);
    const TypeSet sources = q.format.type == kFp4.type ? TypeSet{Type::F16, Type::BF16} : types::kFloats;
    if (!require_vec_tiles(call) || !require_row_major(call, src) ||
        !require_type(call, src, {sources, sources}))
        return;
    if (q.interleaved && (!q.down_columns || src.valid_rows % (2 * kGroup) != 0)) {
        call.object_to(rule::kInvalidInstruction,
                       "`TQUANT` interleaves only pairs of groups that run down the columns",
                       "use group axis 0 and a multiple of 64 valid rows");
    }
    Instruction instruction = vector_instruction(src.type);
    for (const VectorOp op :
         {VectorOp::Unary, VectorOp::ReduceBlock, VectorOp::Multiply, VectorOp::Convert}) {
        add_pass(instruction, pass_over(VectorUnit::Registers, op, src));
    }
    if (src.is_empty()) return call.emit(std::move(instruction));
    lay_out(call, q);
    declare_accesses(call, q, instruction);
    instruction.execute = [q](const Memory& memory) { q.execute(memory); };
    instruction.propagate = [q](const Memory&, Definedness& definedness) {
        for (int64_t row = 0; row < q.groups.rows; ++row) {
            for (int64_t col = 0; col < q.groups.cols; ++col) q.propagate_group(definedness, row, col);
        }
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TQUANT.mx", lower_microscaling}};

}  // namespace
}  // namespace aicsim::isa
