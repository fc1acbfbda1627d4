// The intrinsics of the cube and of the fixpipe.
#include "isa/cube/fixpipe.hpp"
#include "isa/cube/product.hpp"
#include "isa/intrinsics/arguments.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

// (sums, left, right, m, k, n, unit flag, option, start from the bias, start from zero). On a2a3 the option
// pads k to 16, and on a5 it forbids the one-row form; the sparse form lacks it. The bias's address is the
// upper half of the first, or else an operand before m.
template <bool kScaled, Packing kPacking = Packing::Plain>
void multiply_matrices(Call& call) {
    constexpr bool kIsSparse = kPacking == Packing::TwoOfFour;
    const size_t more = call.operands().size() == 11 ? 1 : 0;
    const size_t last = (kIsSparse ? 8 : 9) + more;
    expect_operands(call, last + 1);
    const int64_t m = field(call, 3 + more, 16);
    const int64_t k = field(call, 4 + more, 16);
    const int64_t n = field(call, 5 + more, 16);
    const bool option = !kIsSparse && field(call, 7 + more, 1) != 0;
    // The option aligns k where the left factor is by rows, and elsewhere turns the matrix-vector mode off.
    const bool aligns_k = call.target().left_factor_is_by_rows;
    const bool accumulates = field(call, last, 1) == 0 && field(call, last - 1, 1) == 0;
    const bool has_bias = field(call, last, 1) == 0 && !accumulates;

    const auto factor = [&](size_t operand, Space space) {
        const Place place = pointee(call, operand, space);
        return tile_at(kPacking == Packing::FourBits ? with_type(place, Type::PackedI4) : place);
    };
    const Tile sums = view(tile_at(pointee(call, 0, Space::L0C)), m, n, n);
    Tile left = view(factor(1, Space::L0A), m, k, k);
    left.k_aligned = option && aligns_k;
    const Tile right = view(factor(2, Space::L0B), k, n, n);
    const Tile left_scales = tile_at(place_at(Space::ScaleA, left.address / 16, Type::F8E8M0));
    const Tile right_scales = tile_at(place_at(Space::ScaleB, right.address / 16, Type::F8E8M0));
    const Tile bias = tile_at(place_at(
        Space::Bias, more != 0 ? call.integer(3) : static_cast<uint64_t>(call.integer(0)) >> 32, sums.type));

    std::vector<abi::Operand> operands{as_operand(sums)};
    if (kScaled && accumulates) operands.push_back(as_operand(sums));
    operands.push_back(as_operand(left));
    if (kScaled) operands.push_back(as_operand(left_scales));
    operands.push_back(as_operand(right));
    if (kScaled) operands.push_back(as_operand(right_scales));
    if (has_bias) operands.push_back(as_operand(bias));
    operands.push_back(as_option(static_cast<pto::AccPhase>(field(call, 6 + more, 2))));
    operands.push_back(
        {.kind = abi::Operand::Kind::Option, .label = kPackingLabel, .bits = index_of(kPacking)});
    const std::string family = m == 1 && !kIsSparse && (aligns_k || !option) ? "TGEMV" : "TMATMUL";
    call.lower_as(family + (kScaled ? "_MX" : accumulates ? "_ACC" : ""), operands);
}

struct FixpipeRegisters {
    uint64_t matrices = 1;  // count | src's stride in fractals << 16 | dst's stride << 32
    uint64_t word = 0;
    uint64_t tables = 0;
};

struct DrainRequest {
    int64_t cols, rows, to_stride, from_stride, unit_flag, quantization, relu, splits_channels, to_rows;
};

// Twelve operands, or the same packed into two words.
DrainRequest request_of(const Call& call) {
    if (call.operands().size() != 4) {
        expect_operands(call, 12);
        return {field(call, 3, 12), field(call, 4, 16), field(call, 5, 32),
                field(call, 6, 16), field(call, 7, 2),  field(call, 8, 5),
                field(call, 9, 3),  field(call, 10, 1), field(call, 11, 1)};
    }
    const auto xm = static_cast<uint64_t>(call.integer(2));
    const auto xt = static_cast<uint64_t>(call.integer(3));
    return {bit_field(xm, 4, 12), bit_field(xm, 16, 16), bit_field(xm, 32, 32),
            bit_field(xt, 0, 16), bit_field(xt, 32, 2),  bit_field(xt, 34, 5),
            bit_field(xt, 39, 3), bit_field(xt, 42, 1),  bit_field(xt, 43, 1)};
}

void set_quantization(const Call& call, int64_t mode, Drain& drain) {
    const auto& registers = call.core().state<FixpipeRegisters>();
    switch (mode) {
        case NoQuant:
            require(size_of(drain.conversion.to) == 4, "needs a quantisation mode to produce {}",
                    name(drain.conversion.to));
            return;
        case F322F16:
        case F322BF16:
            drain.conversion.to = mode == F322F16 ? Type::F16 : Type::BF16;
            return;
        case REQ8:
        case DEQF16:
        case SHIFTS322S16:
        case QF322B8_PRE:
            drain.word = registers.word;
            return;
        case VREQ8:
        case VDEQF16:
        case VSHIFTS322S16:
        case VQF322B8_PRE:
            drain.table = place_at(Space::Scaling, bit_field(registers.tables, 8, 8) * 128, Type::U64);
            return;
        default:
            call.unsupported("in this quantisation mode");
    }
}

template <Space kTo>
void drain_sums(Call& call) {
    const DrainRequest request = request_of(call);
    if (request.relu > 1) call.unsupported("with a leaky relu");
    const Place to = pointee(call, 0, kTo);
    const Place from = pointee(call, 1, Space::L0C);
    Drain drain{.from = from,
                .pitch = request.from_stride,
                .rows = request.rows,
                .cols = request.cols,
                .parts = {{to}},
                .conversion = {from.type, to.type, request.relu != 0}};
    set_quantization(call, request.quantization, drain);
    if (request.unit_flag >= 2)
        drain.unit_flag = request.unit_flag == 3 ? UnitFlag::Final : UnitFlag::Partial;
    if (kTo == Space::Gm) drain.atomic = take_atomic_mode(call, to.type);

    if (request.to_rows != 0) {
        const uint64_t matrices = call.core().state<FixpipeRegisters>().matrices;
        drain.arrangement = Arrangement::by_rows(to.type, request.to_stride);
        drain.parts.clear();
        for (int64_t i = 0; i < bit_field(matrices, 0, 16); ++i) {
            drain.parts.push_back({to.plus(bytes_of(to.type, i * bit_field(matrices, 32, 16))),
                                   i * bit_field(matrices, 16, 16) * Product::kSumFractalBytes});
        }
    } else {
        const int64_t group =
            request.splits_channels != 0 ? 8 : std::max(kFractalRows, block_elements(to.type));
        drain.arrangement = Arrangement::by_fractals(to.type, group, request.to_stride * kBlock);
    }
    call.emit(drain.instruction());
}

template <uint64_t FixpipeRegisters::*kRegister>
void set_register(Call& call) {
    expect_operands(call, 1);
    call.core().state<FixpipeRegisters>().*kRegister = static_cast<uint64_t>(call.integer(0));
}

const Registration kRegistered{
    {"mad", multiply_matrices<false>},
    on_a2a3("mad_s4", multiply_matrices<false, Packing::FourBits>),
    on_a2a3("mad_sp", multiply_matrices<false, Packing::TwoOfFour>),
    on_a5("mad_mx", multiply_matrices<true>),
    on_a2a3("copy_matrix_cc_to_gm", rejecting<drain_sums<Space::Gm>>),
    on_a2a3("copy_matrix_cc_to_cbuf", rejecting<drain_sums<Space::L1>>),
    on_a2a3("set_nd_para", set_register<&FixpipeRegisters::matrices>, Lowering::Kind::Query),
    on_a2a3("set_quant_pre", set_register<&FixpipeRegisters::word>, Lowering::Kind::Query),
    on_a2a3("set_fpc", set_register<&FixpipeRegisters::tables>, Lowering::Kind::Query),
};

}  // namespace
}  // namespace aicsim::isa
