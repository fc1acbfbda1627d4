// Several operations in one instruction.
#include "isa/vector/elementwise/elementwise.hpp"
#include "isa/vector/elementwise/formulas.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

using namespace types;
using enum VectorOp;

void fused(Call& call, VectorOp cost, std::initializer_list<size_t> operands, Formula formula) {
    Elementwise build(call, kReals);
    const Type type = build.type();
    build.inputs(operands);
    build.steps({cost});
    build.emit(FloatFormula{formula, type, {type, type, type}});
}

void lower_add_product(Call& call) {
    fused(call, MultiplyAdd, {1, 2, 0}, multiply_add_of(call.tile(0).type));
}

void lower_scale_and_add(Call& call) {
    fused(call, MultiplyAdd, {1, 0, 2}, multiply_add_of(call.tile(0).type));
}

void lower_axpy(Call& call) {
    Elementwise build(call, kReals, {.any_layout = true, .needs_equal_shapes = true});
    const TypeSet sources{build.type(), Type::F16};
    const Type from = build.input_of(1, {sources, sources});
    build.input_constant(scalar_as(from, call.scalar(2)));
    build.inputs({0});
    build.steps({MultiplyAdd});
    const Formula formula = build.by_repeats() ? multiply_add_of(build.type()) : multiply_add;
    build.emit(FloatFormula{formula, build.type(), {from, from, build.type()}});
}

void relu_and_narrow(Call& call, Formula formula) {
    constexpr TypeSet kNarrowed{Type::F16, Type::I8};
    Elementwise build(call, {kNarrowed, kNarrowed}, {.order = RepeatOrder::TailsLast});
    const bool to_bytes = build.type() == Type::I8;
    const TypeSet sources = to_bytes ? TypeSet{Type::F16, Type::I16} : TypeSet{Type::F32};
    const Type first = build.input_of(1, {sources, sources});
    const Type second = build.input_of(2, {{first}, {first}});
    build.steps({Add});
    build.emit(FloatFormula{
        formula, build.type(), {first, second, first}, to_bytes ? Overflow::Saturate : Overflow::Natural});
}

void lower_add_dequantize_relu(Call& call) {
    constexpr AcceptedTypes kSums{{Type::I32}, {Type::I32}};
    Elementwise build(call, {{Type::F16}, {Type::F16}});
    const Type first = build.input_of(1, kSums);
    const Type second = build.input_of(2, kSums);
    build.input_constant(scalar_as(Type::F32, call.scalar(3)));
    if (build.by_repeats()) {
        build.scratch(4, static_cast<uint64_t>(build.extent().cols) * sizeof(int32_t), build.extent().rows);
        build.destroy(1);
        build.destroy(2);
        build.starts_after_barrier(0);
    }
    build.steps_by_row({Add, Convert, WithScalar, WithScalar, WithScalar, Fill, Add, Convert});
    build.emit(FloatFormula{[](FloatRun a, FloatRun b, FloatRun scale) {
                                a.add(b);
                                a.multiply(scale);
                                a.relu();
                            },
                            build.type(),
                            {first, second, Type::F32}});
}

void lower_parametric_relu(Call& call) {
    Elementwise build(call, kReals);
    build.inputs({1, 2});
    if (build.by_repeats()) {
        // The products go to the destination. tmp holds a mask for each row, and its address in the next.
        const Extent extent = build.extent();
        const auto lanes = static_cast<int64_t>(kRepeatBytes / size_of(build.type()));
        build.keep_apart(1);
        build.scratch(3, static_cast<uint64_t>(round_up(extent.cols, lanes) / 8), extent.rows);
        const Tile tmp = call.tile(3);
        ending_early(build.scratch(3, Region(Space::Ub, tmp.address_of(extent.rows, 0) - tmp.address,
                                             kBlockBytes / size_of(build.type()))));
        build.steps({Multiply, Compare, Select});
        build.starts_after_barrier(3);
        build.ends_before_barrier(2);
    } else {
        build.steps({Multiply});
    }
    build.emit(binary_kernel(BinaryOp::LeakyRelu, build.type()));
}

const Registration kRegistered{
    {"TAXPY", lower_axpy},
    {"TMULADDDST", lower_add_product},
    {"TMULA", lower_add_product},
    {"TFUSEDMULADD", lower_scale_and_add},
    {"TMADD", lower_scale_and_add},
    {"TFUSEDMULADDRELU",
     [](Call& call) {
         fused(call, MultiplyAdd, {1, 0, 2}, multiply_add_relu_of(call.tile(0).type));
     }},
    {"TSUBRELU",
     [](Call& call) {
         fused(call, Add, {1, 2}, subtract_relu);
     }},
    {"TADDRELUCONV", [](Call& call) { relu_and_narrow(call, add_relu); }},
    {"TSUBRELUCONV", [](Call& call) { relu_and_narrow(call, subtract_relu); }},
    {"TADDDEQRELU", lower_add_dequantize_relu},
    {"TPRELU", lower_parametric_relu},
};

}  // namespace
}  // namespace aicsim::isa
