// Quotients and reciprocals.
#include "isa/vector/elementwise/elementwise.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

using namespace types;

constexpr TypeSet kDivisibleOnA5 = kFloatHalf | kIntegers16 | kIntegers32 | kIntegers64;
constexpr AcceptedTypes kWithScalar{kFloatHalf | kSigned16And32, kDivisibleOnA5};
constexpr ElementwiseForm kScalarForm{.any_layout = true, .needs_equal_shapes = true};

Kernel division(const Call& call, Type type, std::string_view algorithm = "DivAlgorithm") {
    return binary_kernel(
        BinaryOp::Divide, type,
        subnormals_of(call, usual_subnormals(call.vector_unit(), BinaryOp::Divide), algorithm));
}

uint64_t one(Type type) {
    return convert_value(type, Type::I32, 1);
}

void lower_divide(Call& call) {
    Elementwise build(call, {kFloatHalf, kDivisibleOnA5});
    build.inputs({1, 2});
    build.steps({VectorOp::Divide});
    build.emit(division(call, build.type()));
}

// a2a3 takes adjacent elements as whole repeats and a tail. It issues the former, and their barrier, even if
// there are none.
bool is_only_a_tail(const Tile& dst, const Tile& src) {
    const auto is_full = [](const Tile& tile) {
        return tile.static_valid_shape && tile.valid_cols == tile.cols;
    };
    const int64_t lanes = elements_per_repeat(dst);
    const bool adjacent = (dst.rows == 1 && src.rows == 1) || (is_full(dst) && is_full(src));
    const bool counts =
        (dst.cols > lanes && dst.cols % lanes != 0) || int64_t{dst.rows} * dst.cols > 255 * lanes;
    return adjacent && !counts && element_count(dst) < lanes;
}

// A division between a scalar and the tile `src`, either way round.
void emit_with_scalar(const Call& call, Elementwise& build, size_t src, Kernel kernel) {
    if (is_integer(build.type()) && !kIntegers64.has(build.type())) {
        return build.emit_as_scalar_loop(std::move(kernel), build.by_repeats());
    }
    if (build.by_repeats()) {
        // The scalar is first spread over the destination.
        build.keep_apart(src);
        build.steps({VectorOp::Fill, VectorOp::Divide});
        build.starts_after_barrier(src);
        if (is_only_a_tail(call.tile(0), call.tile(src))) build.starts_after_barrier(0);
    } else {
        build.steps({VectorOp::Divide});
    }
    build.emit(std::move(kernel));
}

void lower_divide_with_scalar(Call& call) {
    Elementwise build(call, kWithScalar, kScalarForm);
    const Type type = build.type();
    if (build.by_repeats() && is_float(type) && call.is_tile(1) &&
        call.tile(1).address == call.tile(0).address) {
        // In place there is no room for the divisor, so the library multiplies by its reciprocal.
        const auto divisor = static_cast<float>(decode_float(type, scalar_as(type, call.scalar(2))));
        build.inputs({1});
        build.input_constant(encode_float(type, 1.0F / divisor));
        build.steps({VectorOp::WithScalar});
        return build.emit(binary_kernel(BinaryOp::Multiply, type));
    }
    build.inputs({1, 2});
    emit_with_scalar(call, build, call.is_tile(1) ? 1 : 2, division(call, type));
}

void lower_reciprocal(Call& call) {
    Elementwise build(call, kWithScalar, kScalarForm);
    build.input_constant(one(build.type()));
    build.inputs({1});
    emit_with_scalar(call, build, 1, division(call, build.type(), "RecipAlgorithm"));
}

void lower_reciprocal_sqrt(Call& call) {
    Elementwise build(call, kReals);
    const Type type = build.type();
    build.inputs({1});
    if (build.by_repeats() && !call.is_tile(2)) {
        build.steps({VectorOp::Reciprocal});
        return build.emit(unary_kernel(UnaryOp::ReciprocalSqrt, type));
    }
    build.steps({VectorOp::Sqrt, VectorOp::Divide});
    if (build.by_repeats()) {
        build.scratch(2, kBlockBytes);
        build.ends_before_barrier(1);
    }
    const Subnormals subnormals =
        subnormals_of(call, usual_subnormals(call.vector_unit(), UnaryOp::Sqrt), "RsqrtAlgorithm");
    build.emit([=, numerator = one(type)](std::byte* dst, const Inputs& in, size_t count) {
        transform(UnaryOp::Sqrt, type, dst, in[0].run, count, subnormals);
        combine(BinaryOp::Divide, type, dst, Source::constant(numerator), dst, count, subnormals);
    });
}

const Registration kRegistered{
    {"TDIV", lower_divide},
    {"TDIVS", lower_divide_with_scalar},
    {"TRECIP", lower_reciprocal},
    {"TRSQRT", lower_reciprocal_sqrt},
};

}  // namespace
}  // namespace aicsim::isa
