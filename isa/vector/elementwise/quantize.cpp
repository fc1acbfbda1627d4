// TQUANT and TDEQUANT between float and small integers, with a scale and an offset for each row.

#include "aicsim/options.hpp"
#include "isa/vector/elementwise/elementwise.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

using enum VectorOp;
using pto::QuantType;

constexpr AcceptedTypes kFloat{{Type::F32}, {Type::F32}};

// The scales are spread over tmp, a block to a row. The source is scaled in place, goes to tmp as int32, and
// comes back as half, in rows of whole blocks.
void describe_quantization_by_repeats(const Call& call, Elementwise& build) {
    const auto [rows, cols] = build.extent();
    const int64_t pitch = call.tile(1).cols;
    build.scratch(3, round_up<int64_t>(rows, 8) * kBlockBytes);
    build.scratch(3, Region(Space::Ub, 0, 4 * cols).repeated(rows, 4 * pitch));
    build.destroy(1);
    build.spill(1, Region(Space::Ub, 0, 2 * cols).repeated(rows, round_up<int64_t>(2 * pitch, kBlockBytes)));
    build.steps({Broadcast, Multiply, Convert, Convert, Convert});
    build.starts_after_barrier(0);
    build.starts_after_barrier(1);
    build.ends_with_barrier();
}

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
    if (!build.by_repeats()) {
        build.steps({Multiply, Convert, Convert, Convert, Convert});
    } else if (!has_tmp) {
        call.object_to(rule::kInvalidInstruction, "on a2a3 `TQUANT` needs a tmp tile",
                       "pass a float tile of the shape of $1 after the scale");
    } else {
        describe_quantization_by_repeats(call, build);
        if (with_offset) {
            build.steps({Broadcast, Add});
            build.starts_after_barrier(offset);
        }
    }
    build.emit(FloatFormula{multiply_add, build.type(), {from, Type::F32, Type::F32}, Overflow::Saturate});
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
    build.starts_after_barrier(2);
    build.starts_after_barrier(3);
    build.emit(FloatFormula{[](FloatRun values, FloatRun scales, FloatRun shifts) {
                                values.subtract(shifts);
                                values.multiply(scales);
                            },
                            build.type(),
                            {from, Type::F32, Type::F32}});
    if (!build.by_repeats() || build.extent().empty() || call.tile(0).space != Space::Ub) return;
    // For each row the scalar unit waits for V and fetches the scale and the offset, so the call returns with
    // only the last row under way.
    emit_hidden_flags(call, {{Pipe::V, Pipe::S}, {Pipe::S, Pipe::V}});
    Instruction last = last_step_on(last_row(valid_view(call.tile(0))), {WithScalar});
    end_with_barrier(last);
    call.emit(std::move(last));
}

const Registration kRegistered{{"TQUANT", lower_quantize}, {"TDEQUANT", lower_dequantize}};

}  // namespace
}  // namespace aicsim::isa
