// The instructions that take an Acc tile out of L0C.
#pragma once

#include "isa/cube/drain.hpp"
#include "isa/transfer/routes.hpp"

namespace aicsim::isa {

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
