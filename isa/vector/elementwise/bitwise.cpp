// Logic and shifts.
#include "isa/vector/elementwise/elementwise.hpp"

namespace aicsim::isa {
namespace {

using namespace types;
using enum VectorOp;

constexpr AcceptedTypes kLogical{kIntegersTo32 | TypeSet{Type::F16}, kIntegersTo32 | kFloats | kFloats8};
constexpr AcceptedTypes kIntegersOnly{kIntegersTo32, kIntegersTo32};

void and_or(Call& call, BinaryOp op) {
    Elementwise build(call, kLogical, {.pairs_bytes = true});
    build.inputs({1, 2});
    if (build.by_repeats() && !call.is_tile(2)) {
        // The scalar is first spread over the destination.
        warn_of_static_gaps(call, call.tile(0));
        build.keep_apart(1);
        build.steps({Fill, Add});
        build.starts_after_barrier(1);
    } else {
        build.steps({Add});
    }
    build.emit(binary_kernel(op, build.type()));
}

// a2a3 has no such operation. It keeps a | b in tmp, and takes away a & b.
void lower_xor(Call& call) {
    const bool with_scalar = !call.is_tile(2);
    Elementwise build(call, with_scalar ? kLogical : kIntegersOnly, {.pairs_bytes = true});
    build.inputs({1, 2});
    if (!build.by_repeats()) {
        build.steps({Add});
        return build.emit(binary_kernel(BinaryOp::Xor, build.type()));
    }
    build.scratch(3, static_cast<uint64_t>(build.extent().cols) * size_of(build.type()), build.extent().rows);
    if (with_scalar) {
        warn_of_static_gaps(call, call.tile(0));
        build.keep_apart(1);
        build.steps({Fill, Add, Fill, Add, Unary, Add});
        build.starts_after_barrier(1);
    } else {
        build.steps({Add, Add, Unary, Add});
    }
    build.starts_after_barrier(0);
    build.ends_before_barrier(1);
    build.ends_before_barrier(2);
    build.emit(binary_kernel(BinaryOp::Xor, build.type()));
}

void lower_not(Call& call) {
    Elementwise build(call, kIntegersOnly, {.pairs_bytes = true});
    build.inputs({1});
    build.steps({Unary});
    build.emit(unary_kernel(UnaryOp::Not, build.type()));
}

void shift_by_tile(Call& call, BinaryOp op) {
    Elementwise build(call, {kIntegersTo32, kIntegers});
    build.inputs({1, 2});
    if (build.by_repeats()) return build.emit_as_scalar_loop(binary_kernel(op, build.type()));
    build.steps({Add});
    build.emit(binary_kernel(op, build.type()));
}

void shift_by_scalar(Call& call, BinaryOp op) {
    Elementwise build(call, {kIntegers16 | kIntegers32, kIntegers}, {.any_layout = true});
    build.inputs({1, 2});
    build.steps({WithScalar});
    build.emit(binary_kernel(op, build.type()));
}

const Registration kRegistered{
    {"TAND", [](Call& call) { and_or(call, BinaryOp::And); }},
    {"TANDS", [](Call& call) { and_or(call, BinaryOp::And); }},
    {"TOR", [](Call& call) { and_or(call, BinaryOp::Or); }},
    {"TORS", [](Call& call) { and_or(call, BinaryOp::Or); }},
    {"TXOR", lower_xor},
    {"TXORS", lower_xor},
    {"TNOT", lower_not},
    {"TSHL", [](Call& call) { shift_by_tile(call, BinaryOp::ShiftLeft); }},
    {"TSHR", [](Call& call) { shift_by_tile(call, BinaryOp::ShiftRight); }},
    {"TSHLS", [](Call& call) { shift_by_scalar(call, BinaryOp::ShiftLeft); }},
    {"TSHRS", [](Call& call) { shift_by_scalar(call, BinaryOp::ShiftRight); }},
};

}  // namespace
}  // namespace aicsim::isa
