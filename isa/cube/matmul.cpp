// TMATMUL and TGEMV, with their accumulating, bias and MX forms.
#include <memory>

#include "isa/control/registers.hpp"
#include "isa/cube/fixpipe.hpp"
#include "isa/cube/product.hpp"
#include "isa/registry.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kLargestSide = 4095;
constexpr int kTf32Bit = 46;
constexpr int kTf32TiesAwayBit = 47;
// The scales of a factor lie at this fraction of its address.
constexpr uint64_t kBytesPerScaleByte = 16;

struct Form {
    bool gemv = false;
    bool accumulates = false;
    bool bias = false;
    bool scaled = false;
    Packing packing = Packing::Plain;
};

struct Operands {
    Tile sums, left, right;
    std::optional<Tile> earlier_sums, left_scales, right_scales, bias;
};

Operands operands_of(const Call& call, Form& form) {
    size_t next = 0;
    const auto take = [&](Space space) {
        const Tile tile = call.tile(next++);
        require(tile.space == space, "needs ${} to be in {}, but it is in {}", tile.operand, name(space),
                name(tile.space));
        return tile;
    };
    Operands operands{take(Space::L0C)};
    if (call.tile(next).space == Space::L0C) operands.earlier_sums = take(Space::L0C);
    operands.left = take(Space::L0A);
    if (form.scaled) operands.left_scales = take(Space::ScaleA);
    operands.right = take(Space::L0B);
    if (form.scaled) operands.right_scales = take(Space::ScaleB);
    if (form.bias || call.is_tile(next)) operands.bias = take(Space::Bias);
    form.accumulates = form.accumulates || operands.earlier_sums;
    return operands;
}

bool multiplies(Arch arch, Type left, Type right, bool scaled) {
    constexpr TypeSet kFloats8{Type::F8E4M3, Type::F8E5M2};
    const bool has_narrow_floats = architecture_of(arch).has_narrow_floats;
    if (kFloats8.has(left) && kFloats8.has(right)) return has_narrow_floats;
    if (scaled) return has_narrow_floats && is_fp4(left) && is_fp4(right);
    return left == right &&
           (types::kFloats.has(left) || left == Type::I8 || (has_narrow_floats && left == Type::HiF8));
}

void check_operands(const Call& call, const Operands& operands, const Form& form) {
    const Type left = operands.left.type;
    const bool has_four_bits = form.packing == Packing::FourBits;
    require(has_four_bits || multiplies(call.arch(), left, operands.right.type, form.scaled),
            "cannot multiply {} by {}", name(left), name(operands.right.type));
    const Type sum = has_four_bits || is_integer(left) ? Type::I32 : Type::F32;
    require(operands.sums.type == sum, "adds products of {} up in {}, but $0 holds {}", name(left), name(sum),
            name(operands.sums.type));
    require(!operands.bias || operands.bias->type == sum, "needs a bias of {}", name(sum));
    if (operands.earlier_sums && operands.earlier_sums->address != operands.sums.address) {
        warn_of_misuse(call, "adds to what $0 holds and never reads $1, which has another address",
                       "pass the same Acc tile twice");
    }
}

// Packed one fractal after the other, along k first if `depth_first`.
Factor factor_of(const Tile& tile, int64_t lines, int64_t blocks, bool depth_first) {
    const int64_t fractals = divide_up(lines, kFractalRows);
    return {.place = tile,
            .bytes = fractals * blocks * kFractalBytes,
            .outer_step = depth_first ? blocks * kFractalBytes : kFractalBytes,
            .depth_step = depth_first ? kFractalBytes : fractals * kFractalBytes};
}

void attach_scales(const Call& call, Factor& factor, const Tile& scales, int64_t lines, int64_t k) {
    const uint64_t address = factor.place.address / kBytesPerScaleByte;
    if (scales.address != address) {
        warn_of_misuse(call,
                       fmt::format("finds the scales of ${} at {:#x}, but ${} is at {:#x}",
                                   factor.place.operand, address, scales.operand, scales.address),
                       "assign the scale tile the address that GetScaleAddr gives");
    }
    factor.scales = scales;
    factor.scales->address = address;
    const int64_t groups = divide_up(k, Product::kScaleGroup);
    factor.scale_outer_step = divide_up<int64_t>(groups, 2) * kBlock;
    factor.scale_bytes =
        factor.line_step == 0 ? groups : divide_up(lines, kFractalRows) * factor.scale_outer_step;
}

std::optional<Product::Shortening> shortening_of(const Call& call, Type type) {
    const auto& registers = call.core().peek<Registers>();
    if (type != Type::F32 || !registers.ctrl_bit(kTf32Bit)) return std::nullopt;
    return Product::Shortening{call.target().tf32_dropped_bits, registers.ctrl_bit(kTf32TiesAwayBit)
                                                                    ? Rounding::NearestAway
                                                                    : Rounding::NearestEven};
}

Product product_of(const Call& call, const Operands& operands, const Form& form) {
    const Tile& left = operands.left;
    const Tile& right = operands.right;
    const int64_t m = form.gemv ? 1 : left.valid_rows;
    const int64_t k = form.gemv && !form.scaled ? right.valid_rows : left.valid_cols;
    const int64_t n = right.valid_cols;
    require(std::min({m, k, n}) >= 0 && std::max({m, k, n}) <= kLargestSide,
            "takes m, k and n up to {}, but they are {}, {} and {}", kLargestSide, m, k, n);

    const bool left_is_by_rows = call.target().left_factor_is_by_rows;
    const int64_t blocks = divide_up(k, factor_block(left.type));
    const bool is_sparse = form.packing == Packing::TwoOfFour;
    const bool k_aligned =
        is_sparse || (left_is_by_rows && left.type == Type::F32 && (left.k_aligned || right.k_aligned));
    Product product{
        .sums = operands.sums,
        .left = factor_of(left, m, k_aligned ? round_up<int64_t>(blocks, 2) : blocks, left_is_by_rows),
        .right = factor_of(right, n, is_sparse ? divide_up<int64_t>(blocks, 2) : blocks, false),
        .m = m,
        .k = k,
        .n = n,
        .accumulates = form.accumulates,
        .shortening = shortening_of(call, left.type)};
    product.sums.alignment = Product::kSumFractalBytes;
    if (form.gemv)
        product.left = {.place = left, .bytes = blocks * kBlock, .line_step = 0, .depth_step = kBlock};
    if (is_sparse) product.choices = call.core().state<SparseChoices>();
    if (operands.bias) product.bias = *operands.bias;
    if (form.scaled) {
        attach_scales(call, product.left, *operands.left_scales, m, k);
        attach_scales(call, product.right, *operands.right_scales, n, k);
    }
    return product;
}

void declare_accesses(const Product& product, Instruction& instruction) {
    const auto read = [&](const Place& place, int64_t bytes) {
        place.declare(instruction, place.run(0, bytes), Access::Kind::Read);
    };
    for (const Factor* factor : {&product.left, &product.right}) {
        read(factor->place, factor->bytes);
        if (factor->scales) read(*factor->scales, factor->scale_bytes);
    }
    const int64_t across = product.fractals_across();
    if (product.bias) read(*product.bias, across * Product::kSumRowBytes);

    const Place& sums = product.sums;
    const int64_t column = product.fractals_down() * Product::kSumFractalBytes;
    const int64_t used = product.is_gemv() ? Product::kSumRowBytes : column;
    const Region results = sums.run(0, used).repeated(across, column);
    if (product.accumulates) sums.declare(instruction, results, Access::Kind::Read);
    sums.declare(instruction, results, Access::Kind::Write);
    sums.declare(instruction, sums.run(used, column - used).repeated(across, column), Access::Kind::Write,
                 Access::Role::Padding);
}

// The cube is told m, k and n, and so takes each operand to be packed for those.
void declare_pitches(const Operands& operands, const Product& product, bool left_is_by_rows,
                     Instruction& instruction) {
    const auto fractals = [](int64_t lines) { return divide_up(lines, kFractalRows); };
    const Tile& left = operands.left;
    const int64_t block = factor_block(left.type);
    if (product.n > kFractalRows)
        set_pitch(instruction, Space::L0C,
                  pitch_in(operands.sums, fractals(product.m), fractals(operands.sums.rows)));
    if (product.k > block)
        set_pitch(instruction, Space::L0B,
                  pitch_in(operands.right, fractals(product.n), fractals(operands.right.cols)));
    if (left_is_by_rows && product.m > kFractalRows) {
        set_pitch(
            instruction, Space::L0A,
            pitch_in(left, product.left.outer_step / kFractalBytes, divide_up<int64_t>(left.cols, block)));
    } else if (!left_is_by_rows && product.k > block && !product.is_gemv()) {
        set_pitch(instruction, Space::L0A, pitch_in(left, fractals(product.m), fractals(left.rows)));
    }
}

void emit_product(const Call& call, Form form) {
    form.packing = call.option(kPackingLabel, Packing::Plain);
    const Operands operands = operands_of(call, form);
    check_operands(call, operands, form);
    const auto product = std::make_shared<const Product>(product_of(call, operands, form));
    Instruction instruction{.pipe = Pipe::M};
    instruction.work =
        MatmulWork{operands.left.type, static_cast<uint32_t>(product->m), static_cast<uint32_t>(product->k),
                   static_cast<uint32_t>(product->n), product->accumulates};
    if (product->m > 0 && product->k > 0 && product->n > 0) {
        instruction.unit_flag = unit_flag_of(call, "AccPhase");
        declare_accesses(*product, instruction);
        declare_pitches(operands, *product, call.target().left_factor_is_by_rows, instruction);
        instruction.execute = [product](const Memory& memory) { product->compute(memory); };
        instruction.propagate = [product](const Memory&, Definedness& state) { product->propagate(state); };
    }
    call.emit(std::move(instruction));
}

template <Form kForm>
void lower(Call& call) {
    lower_or_reject(call, [](Call& same) { emit_product(same, kForm); });
}

constexpr auto kInstruction = Lowering::Kind::Instruction;

const Registration kRegistered{
    {"TMATMUL", lower<Form{}>},
    {"TMATMUL_ACC", lower<Form{.accumulates = true}>},
    {"TMATMUL_BIAS", lower<Form{.bias = true}>},
    {"TMATMUL_MX", lower<Form{.scaled = true}>, kInstruction, Lowering::Targets::A5},
    {"TGEMV", lower<Form{.gemv = true}>},
    {"TGEMV_ACC", lower<Form{.gemv = true, .accumulates = true}>},
    {"TGEMV_BIAS", lower<Form{.gemv = true, .bias = true}>},
    {"TGEMV_MX", lower<Form{.gemv = true, .scaled = true}>, kInstruction, Lowering::Targets::A5},
};

}  // namespace
}  // namespace aicsim::isa
