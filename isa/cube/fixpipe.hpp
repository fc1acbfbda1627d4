// The instructions that take an Acc tile out of L0C.
#pragma once

#include "isa/cube/drain.hpp"
#include "isa/transfer/routes.hpp"

namespace aicsim::isa {

void store_accumulator(const Call& call, const Tensor& tensor, const Tile& sums);
void move_accumulator(const Call& call, const TileMove& move, std::optional<size_t> quantization);

// The place of the quantisation word or Scaling tile, if the call has more than its `usual_operands`.
std::optional<size_t> quantization_operand(const Call& call, size_t usual_operands);

// For a move that does not start in L0C.
void require_no_fixpipe_options(const Call& call, size_t usual_operands);

// A drain of `sums` with the call's relu and quantisation, and as yet no shape or parts.
Drain drain_of(const Call& call, const Tile& sums, Type to, std::optional<size_t> quantization,
               int64_t first_col = 0);

// From the call's AccPhase or STPhase.
UnitFlag unit_flag_of(const Call& call, std::string_view label);

// What SET_QUANT_SCALAR and SET_QUANT_VECTOR leave for a TPipe that quantises:
// `core.state<QuantRegisters>()`.
struct QuantRegisters {
    std::optional<uint64_t> word;
    std::optional<Tile> table;
};

}  // namespace aicsim::isa
