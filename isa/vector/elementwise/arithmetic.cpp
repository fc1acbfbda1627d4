// The instructions that are one machine operation on both targets.
#include "isa/vector/elementwise/elementwise.hpp"

namespace aicsim::isa {
namespace {

using namespace types;

constexpr AcceptedTypes kNumbers{kFloatHalf | kSigned16And32, kFloats | kIntegers};
constexpr AcceptedTypes kFactors{kNumbers.a2a3, kFloats | kIntegers16 | kIntegers32 | kIntegers64};

void with_tile(Call& call, BinaryOp op, const AcceptedTypes& accepted) {
    Elementwise build(call, accepted);
    build.inputs({1, 2});
    build.steps({op == BinaryOp::Multiply ? VectorOp::Multiply : VectorOp::Add});
    // Kernels clear an integer tile by subtracting it from itself. A float could hold a NaN.
    const bool clears = op == BinaryOp::Subtract && is_integer(build.type()) &&
                        call.tile(1).address == call.tile(2).address &&
                        call.tile(1).cols == call.tile(2).cols;
    build.emit(binary_kernel(op, build.type()), clears);
}

void with_scalar(Call& call, BinaryOp op, const AcceptedTypes& accepted) {
    const bool checks_shapes = op == BinaryOp::Add || op == BinaryOp::Subtract || op == BinaryOp::Minimum;
    Elementwise build(call, accepted, {.any_layout = true, .needs_equal_shapes = checks_shapes});
    build.inputs({1, 2});
    build.steps({VectorOp::WithScalar});
    build.emit(binary_kernel(op, build.type()));
}

void lower_negate(Call& call) {
    Elementwise build(call, kFactors, {.any_layout = true});
    build.inputs({1});
    build.steps({VectorOp::WithScalar});
    build.emit(unary_kernel(UnaryOp::Negate, build.type()));
}

void unary(Call& call, UnaryOp op, VectorOp cost, const AcceptedTypes& accepted,
           std::string_view algorithm = {}) {
    Elementwise build(call, accepted);
    build.inputs({1});
    build.steps({cost});
    build.emit(unary_kernel(op, build.type(),
                            subnormals_of(call, usual_subnormals(call.vector_unit(), op), algorithm)));
}

void lower_absolute(Call& call) {
    unary(call, UnaryOp::Absolute, VectorOp::Unary,
          {kFloatHalf, kFloatHalf | kSigned16And32 | TypeSet{Type::I8}});
}

void lower_relu(Call& call) {
    constexpr TypeSet kTypes = kFloatHalf | TypeSet{Type::I32};
    unary(call, UnaryOp::Relu, VectorOp::Unary, {kTypes, kTypes});
}

const Registration kRegistered{
    {"TADD", [](Call& call) { with_tile(call, BinaryOp::Add, kNumbers); }},
    {"TSUB", [](Call& call) { with_tile(call, BinaryOp::Subtract, kNumbers); }},
    {"TMUL", [](Call& call) { with_tile(call, BinaryOp::Multiply, kFactors); }},
    {"TMIN", [](Call& call) { with_tile(call, BinaryOp::Minimum, kNumbers); }},
    {"TMAX", [](Call& call) { with_tile(call, BinaryOp::Maximum, kNumbers); }},
    {"TADDS", [](Call& call) { with_scalar(call, BinaryOp::Add, kNumbers); }},
    {"TSUBS", [](Call& call) { with_scalar(call, BinaryOp::Subtract, kNumbers); }},
    {"TMULS", [](Call& call) { with_scalar(call, BinaryOp::Multiply, kFactors); }},
    {"TMINS", [](Call& call) { with_scalar(call, BinaryOp::Minimum, kNumbers); }},
    {"TMAXS", [](Call& call) { with_scalar(call, BinaryOp::Maximum, kNumbers); }},
    {"TLRELU", [](Call& call) { with_scalar(call, BinaryOp::LeakyRelu, kReals); }},
    {"TNEG", lower_negate},
    {"TABS", lower_absolute},
    {"TRELU", lower_relu},
    {"TEXP", [](Call& call) { unary(call, UnaryOp::Exp, VectorOp::Exp, kReals, "ExpAlgorithm"); }},
    {"TLOG", [](Call& call) { unary(call, UnaryOp::Log, VectorOp::Log, kReals, "LogAlgorithm"); }},
    {"TSQRT", [](Call& call) { unary(call, UnaryOp::Sqrt, VectorOp::Sqrt, kReals, "SqrtAlgorithm"); }},
};

}  // namespace
}  // namespace aicsim::isa
