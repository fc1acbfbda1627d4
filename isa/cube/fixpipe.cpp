// The operands and options that all fixpipe instructions share.
#include "isa/cube/fixpipe.hpp"

#include <bit>

#include "isa/registry.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr uint64_t kTableAlignment = 128;

TypeSet result_types(Arch arch, Type sum, bool quantizes) {
    const bool has_more_types = architecture_of(arch).has_narrow_floats;
    // Between the two types of four bytes the bits pass unchanged.
    if (!quantizes)
        return sum == Type::F32 ? types::kFloats | TypeSet{Type::I32} : TypeSet{Type::I32, Type::F32};
    if (sum == Type::I32)
        return types::kIntegers8 | TypeSet{Type::F16, has_more_types ? Type::BF16 : Type::I16};
    return has_more_types ? types::kIntegers8 | types::kFloats | TypeSet{Type::HiF8, Type::F8E4M3}
                          : types::kIntegers8;
}

Place table_of(const Tile& tile, int64_t first_col) {
    require(tile.space == Space::Scaling,
            "takes its quantisation words from a Scaling tile, but ${} is in {}", tile.operand,
            name(tile.space));
    Place table = Place(tile).plus(first_col * tile.element_bytes());
    table.alignment = kTableAlignment;
    return table;
}

void lower_set_quant_scalar(Call& call) {
    const auto scale = std::bit_cast<float>(static_cast<uint32_t>(scalar_as(Type::F32, call.scalar(0))));
    call.core().state<QuantRegisters>().word = quantization_word(scale, call.option("OutType", Type::F32));
}

void lower_set_quant_vector(Call& call) {
    call.core().state<QuantRegisters>().table = call.tile(0);
}

const Registration kRegistered{{"SET_QUANT_SCALAR", lower_set_quant_scalar, Lowering::Kind::Query},
                               {"SET_QUANT_VECTOR", lower_set_quant_vector, Lowering::Kind::Query}};

}  // namespace

std::optional<size_t> quantization_operand(const Call& call, size_t usual_operands) {
    if (call.is_tile(2) || call.is_scalar(usual_operands)) return 2;
    return std::nullopt;
}

void require_no_fixpipe_options(const Call& call, size_t usual_operands) {
    require(!quantization_operand(call, usual_operands) && call.option("ReluPreMode", 0) == 0,
            "applies relu and quantisation only to an Acc tile");
}

Drain drain_of(const Call& call, const Tile& sums, Type to, std::optional<size_t> quantization,
               int64_t first_col) {
    require(sums.type == Type::F32 || sums.type == Type::I32, "finds float or int32 in L0C, not {}",
            name(sums.type));
    const TypeSet accepted = result_types(call.arch(), sums.type, quantization.has_value());
    require(accepted.has(to), "turns {} into {} {} quantisation, but not into {}", name(sums.type),
            accepted.describe(), quantization ? "with" : "without", name(to));
    Drain drain{
        .from = sums, .pitch = sums.rows, .conversion = {sums.type, to, call.option("ReluPreMode", false)}};
    drain.declared_pitch = pitch_in(sums, 0, divide_up<int64_t>(sums.rows, kFractalRows)).declared;
    drain.starts_in_later_strip = first_col >= kFractalRows;
    if (quantization && call.is_tile(*quantization)) {
        drain.table = table_of(call.tile(*quantization), first_col);
    } else if (quantization) {
        drain.word = static_cast<uint64_t>(call.integer(*quantization));
    }
    return drain;
}

UnitFlag unit_flag_of(const Call& call, std::string_view label) {
    const auto phase = call.option(label, pto::STPhase::Unspecified);
    if (phase == pto::STPhase::Unspecified) return UnitFlag::Off;
    return phase == pto::STPhase::Final ? UnitFlag::Final : UnitFlag::Partial;
}

}  // namespace aicsim::isa
