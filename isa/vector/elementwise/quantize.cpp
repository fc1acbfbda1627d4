// TQUANT and TDEQUANT between float and small integers, with a scale and an offset for each row.

#include "aicsim/options.hpp"
#include "isa/vector/elementwise/elementwise.hpp"

namespace aicsim::isa {
namespace {

using enum VectorOp;
using pto::QuantType;

constexpr AcceptedTypes kFloat{{Type::F32}, {Type::F32}};

void quantize_to_integers(Call& call, bool with_offset) {
    const TypeSet result{with_offset ? Type::U8 : Type::I8};
    const bool has_tmp = call.is_tile(4) || call.is(4, abi::Operand::Kind::Pointer);
    const size_t offset = has_tmp ? 4 : 3;
    if (with_offset && !call.is_tile(offset)) {
        return call.object_to(rule::kInvalidInstruction, "`TQUANT` with INT8_ASYM needs an offset",
                              "pass the address of a tile of offsets");
    }
    Elementwise build(call, {result, result}, {.shape_from = 1});
    const Type from = build.input_of(1, kFloat);
    build.input_per_row(2);
    if (with_offset) build.input_per_row(offset);
    if (!build.on_a2a3()) {
        build.steps({Multiply, Convert, Convert, Convert, Convert});
    } else if (!has_tmp) {
        call.object_to(rule::kInvalidInstruction, "on a2a3 `TQUANT` needs a tmp tile",
                       "pass a float tile of the shape of $1 after the scale");
    } else {
        // The source is scaled in place, goes to tmp as int32, and comes back as half.
        build.scratch(3, static_cast<uint64_t>(build.extent().rows * call.tile(1).cols) * sizeof(int32_t));
        build.destroy(1);
        build.steps({Broadcast, Multiply, Convert, Convert, Convert});
        if (with_offset) build.steps({Broadcast, Add});
        build.starts_after_barrier(0);
        build.starts_after_barrier(1);
        build.ends_with_barrier();
    }
    build.emit(FloatFormula{[](float value, float scale, float shift) { return value * scale + shift; },
                            build.type(),
                            {from, Type::F32, Type::F32},
                            Overflow::Saturate});
}

void lower_quantize(Call& call) {
    const QuantType kind = call.option("QuantType", QuantType::MXFP8);
    if (kind == QuantType::INT8_SYM || kind == QuantType::INT8_ASYM) {
        return quantize_to_integers(call, kind == QuantType::INT8_ASYM);
    }
    call.lower_as("TQUANT.mx", call.operands());
}

void lower_dequantize(Call& call) {
    constexpr TypeSet kSources{Type::I8, Type::I16};
    Elementwise build(call, kFloat);
    const Type from = build.input_of(1, {kSources, kSources});
    build.input_per_row(2);
    build.input_per_row(3);
    build.steps_by_row({Convert, WithScalar, WithScalar});
    if (build.on_a2a3() && build.extent().rows > 0) {
        // For each row the scalar unit fetches the scale and the offset. One round trip stands for all.
        call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
        call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
    }
    build.emit(FloatFormula{[](float value, float scale, float shift) { return (value - shift) * scale; },
                            build.type(),
                            {from, Type::F32, Type::F32}});
}

const Registration kRegistered{{"TQUANT", lower_quantize}, {"TDEQUANT", lower_dequantize}};

}  // namespace
}  // namespace aicsim::isa
