// a2a3's arithmetic and converting intrinsics.
#include "aicsim/intrinsic_names.hpp"
#include "isa/control/registers.hpp"
#include "isa/intrinsics/lanewise.hpp"
#include "isa/vector/elementwise/formulas.hpp"

namespace aicsim::isa {
namespace {

template <UnaryOp kOp, VectorOp kCost>
void unary(Call& call) {
    expect_operands(call, 7);
    Lanewise form = Lanewise::unary(call);
    if (kOp == UnaryOp::Not) form.dependence = Lanewise::Dependence::Byte;
    form.emit(call, kCost, unary_kernel(kOp, form.dst.place.type));
}

// Kernels clear integers by subtracting them from themselves. A float could hold a NaN.
bool cancels(const Strided& a, const Strided& b) {
    return is_integer(a.place.type) && a.place.address == b.place.address && a.block_step == b.block_step &&
           a.repeat_step == b.repeat_step;
}

template <BinaryOp kOp, VectorOp kCost>
void binary(Call& call) {
    expect_operands(call, 10);
    Lanewise form = Lanewise::binary(call);
    if (kOp == BinaryOp::And || kOp == BinaryOp::Or) form.dependence = Lanewise::Dependence::Byte;
    if (kOp == BinaryOp::Subtract && cancels(*form.inputs[0].stream, *form.inputs[1].stream))
        form.dependence = Lanewise::Dependence::None;
    form.emit(call, kCost, binary_kernel(kOp, form.dst.place.type));
}

Lanewise form_with_scalar(const Call& call) {
    Lanewise form = Lanewise::unary(call, 1);
    form.inputs.push_back({.bits = scalar_as(form.source_type(), call.scalar(2))});
    return form;
}

template <BinaryOp kOp>
void with_scalar(Call& call) {
    expect_operands_and_zeros(call, 8);
    const Lanewise form = form_with_scalar(call);
    form.emit(call, VectorOp::WithScalar, binary_kernel(kOp, form.dst.place.type));
}

// Rounding adds the last bit that was shifted out, for signed types.
void shift_right(Call& call) {
    expect_operands(call, 9);
    const Lanewise form = form_with_scalar(call);
    const Type type = form.dst.place.type;
    const int64_t shift = field(call, 2, 32);
    if (field(call, 8, 1) == 0 || !is_signed_integer(type) || shift == 0)
        return form.emit(call, VectorOp::WithScalar, binary_kernel(BinaryOp::ShiftRight, type));
    form.emit(call, VectorOp::WithScalar, [=](std::byte* to, const Inputs& in, size_t count) {
        for (size_t i = 0; i < count; ++i) {
            const int64_t all_but_last =
                decode_integer(type, load_element(type, in[0].run, i)) >> std::min<int64_t>(shift - 1, 62);
            store_element(type, to, i, static_cast<uint64_t>((all_but_last >> 1) + (all_but_last & 1)));
        }
    });
}

void duplicate(Call& call) {
    expect_operands(call, 7);
    const Strided dst = Strided::of(call, 0, 3, 5, 16);
    const Type type = dst.place.type;
    const Lanewise form{dst, {{.bits = scalar_as(type, call.scalar(1))}}, field(call, 2, 8)};
    form.emit(call, VectorOp::Fill, [type](std::byte* to, const Inputs& in, size_t count) {
        fill_run(type, to, in[0].bits, count);
    });
}

void reciprocal(Call& call) {
    expect_operands(call, 7);
    Lanewise form = Lanewise::unary(call);
    const Type type = form.dst.place.type;
    form.inputs.insert(form.inputs.begin(), {.bits = encode_float(type, 1)});
    form.emit(call, VectorOp::Reciprocal, binary_kernel(BinaryOp::Divide, type));
}

void emit_formula(const Call& call, const Lanewise& form, VectorOp cost, Formula formula) {
    const Type result = form.dst.place.type;
    if (is_integer(form.source_type()) && size_of(form.source_type()) > 2)
        call.unsupported("on 32-bit integers");
    FloatFormula kernel{formula, result, {}, is_integer(result) ? Overflow::Saturate : Overflow::Natural};
    for (size_t i = 0; i < form.inputs.size(); ++i) {
        kernel.types.at(i) = form.inputs[i].stream ? form.inputs[i].stream->place.type : form.source_type();
    }
    form.emit(call, cost, kernel);
}

// The forms that narrow to bytes end with a flag that would pick one half of each block.
template <Formula kFormula, size_t kOperands>
void with_relu(Call& call) {
    expect_operands(call, kOperands);
    if (kOperands > 10 && field(call, 10, 1) != 0) call.unsupported("into the upper half of each block");
    emit_formula(call, Lanewise::binary(call), VectorOp::Add, kFormula);
}

void multiply_and_narrow(Call& call) {
    expect_operands_and_zeros(call, 10);
    emit_formula(call, Lanewise::binary(call), VectorOp::Multiply, multiply);
}

// dst is also input number `kPlace`.
template <Formula (*kFormulaOf)(Type), int kPlace>
void accumulating(Call& call) {
    expect_operands_and_zeros(call, 10);
    Lanewise form = Lanewise::binary(call);
    form.inputs.insert(form.inputs.begin() + kPlace, {form.dst});
    emit_formula(call, form, VectorOp::MultiplyAdd, kFormulaOf(form.dst.place.type));
}

void scale_and_add(Call& call) {
    expect_operands(call, 8);
    Lanewise form = form_with_scalar(call);
    form.inputs.push_back({form.dst});
    emit_formula(call, form, VectorOp::MultiplyAdd, multiply_add_of(form.dst.place.type));
}

// Takes a type's name off the front of `text`.
Type take_type(std::string_view& text) {
    using enum Type;
    constexpr std::array<std::pair<std::string_view, Type>, 9> kNames{{{"f32", F32},
                                                                       {"f16", F16},
                                                                       {"bf16", BF16},
                                                                       {"s64", I64},
                                                                       {"s32", I32},
                                                                       {"s16", I16},
                                                                       {"s8", I8},
                                                                       {"u8", U8},
                                                                       {"s4", PackedI4}}};
    const auto* found =
        std::ranges::find_if(kNames, [&](const auto& entry) { return text.starts_with(entry.first); });
    text.remove_prefix(found->first.size());
    return found->second;
}

Rounding rounding_named(std::string_view suffix) {
    using enum Rounding;
    constexpr std::array kRoundings{NearestEven, NearestAway, Down, Up, TowardZero, ToOdd};
    return kRoundings.at(std::string_view("rafczo").find(suffix));
}

void convert(Call& call) {
    expect_operands(call, 7);
    std::string_view name = call.mnemonic().substr(std::string_view("vconv_").size());
    const Type from = take_type(name);
    name.remove_prefix(1);
    const Type to = take_type(name);
    const Rounding rounding = rounding_named(name);
    const bool wraps = is_float(to) || call.core().peek<Registers>().ctrl_bit(Registers::kWrapBit);

    Lanewise form = Lanewise::unary(call);
    form.dst.place.type = to;
    form.inputs[0].stream->place.type = from;
    form.reads_ahead = bits_of(to) > bits_of(from);
    form.emit(call, VectorOp::Convert, [=](std::byte* dst, const Inputs& in, size_t count) {
        if (to == from) return round_run(dst, in[0].run, count, rounding);
        convert_run(to, dst, from, in[0].run, count, rounding,
                    wraps ? Overflow::Natural : Overflow::Saturate);
    });
}

#define AICSIM_CONVERSION(name) on_a2a3(#name, convert),

const Registration kRegistered{
    AICSIM_CONVERSIONS(AICSIM_CONVERSION) on_a2a3("vector_dup", duplicate),
    on_a2a3("vabs", unary<UnaryOp::Absolute, VectorOp::Unary>),
    on_a2a3("vrelu", unary<UnaryOp::Relu, VectorOp::Unary>),
    on_a2a3("vnot", unary<UnaryOp::Not, VectorOp::Unary>),
    on_a2a3("vexp", unary<UnaryOp::Exp, VectorOp::Exp>),
    on_a2a3("vln", unary<UnaryOp::Log, VectorOp::Log>),
    on_a2a3("vsqrt", unary<UnaryOp::Sqrt, VectorOp::Sqrt>),
    on_a2a3("vrsqrt", unary<UnaryOp::ReciprocalSqrt, VectorOp::Reciprocal>),
    on_a2a3("vrec", reciprocal),
    on_a2a3("vadd", binary<BinaryOp::Add, VectorOp::Add>),
    on_a2a3("vsub", binary<BinaryOp::Subtract, VectorOp::Add>),
    on_a2a3("vmul", binary<BinaryOp::Multiply, VectorOp::Multiply>),
    on_a2a3("vdiv", binary<BinaryOp::Divide, VectorOp::Divide>),
    on_a2a3("vmax", binary<BinaryOp::Maximum, VectorOp::Add>),
    on_a2a3("vmin", binary<BinaryOp::Minimum, VectorOp::Add>),
    on_a2a3("vand", binary<BinaryOp::And, VectorOp::Add>),
    on_a2a3("vor", binary<BinaryOp::Or, VectorOp::Add>),
    on_a2a3("vadds", with_scalar<BinaryOp::Add>),
    on_a2a3("vmuls", with_scalar<BinaryOp::Multiply>),
    on_a2a3("vmaxs", with_scalar<BinaryOp::Maximum>),
    on_a2a3("vmins", with_scalar<BinaryOp::Minimum>),
    on_a2a3("vlrelu", with_scalar<BinaryOp::LeakyRelu>),
    on_a2a3("vshl", with_scalar<BinaryOp::ShiftLeft>),
    on_a2a3("vshr", shift_right),
    on_a2a3("vaxpy", scale_and_add),
    on_a2a3("vmla", accumulating<multiply_add_of, 2>),
    on_a2a3("vmadd", accumulating<multiply_add_of, 1>),
    on_a2a3("vmaddrelu", accumulating<multiply_add_relu_of, 1>),
    on_a2a3("vmulconv_f162s8", multiply_and_narrow),
    on_a2a3("vmulconv_f162u8", multiply_and_narrow),
    on_a2a3("vaddrelu", with_relu<add_relu, 10>),
    on_a2a3("vsubrelu", with_relu<subtract_relu, 10>),
    on_a2a3("vaddreluconv_f322f16", with_relu<add_relu, 11>),
    on_a2a3("vaddreluconv_f162s8", with_relu<add_relu, 11>),
    on_a2a3("vaddreluconv_s162s8", with_relu<add_relu, 11>),
    on_a2a3("vsubreluconv_f322f16", with_relu<subtract_relu, 11>),
    on_a2a3("vsubreluconv_f162s8", with_relu<subtract_relu, 11>),
    on_a2a3("vsubreluconv_s162s8", with_relu<subtract_relu, 11>),
};

}  // namespace
}  // namespace aicsim::isa
