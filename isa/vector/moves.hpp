// An instruction that only rearranges bytes lists its moves. Its values, the spread of undefined elements
// and, where they depend on data, its accesses all follow from that list.
#pragma once

#include <vector>

#include "isa/instruction.hpp"

namespace aicsim::isa {

// `count` runs of `bytes` bytes.
struct Move {
    static constexpr uint64_t kZeros = ~uint64_t{0};

    uint64_t to = 0;
    uint64_t from = kZeros;
    int64_t bytes = 0;
    int64_t count = 1;
    int64_t to_step = 0;
    int64_t from_step = 0;
};

using Moves = std::vector<Move>;
// It is called only once the declared accesses are known to be in bounds.
using Plan = std::function<Moves(const Memory&)>;

struct Route {
    Space to = Space::Ub;
    Space from = Space::Ub;
};

// Between two views, over the shape of `dst`.
Move move_rows(const Tile& dst, const Tile& src);

// The same moves the other way, without those of zeros.
Moves reversed(Moves moves);

// Every source is read before any target is written, and a later move wins. Undefined bytes are followed in
// units of the size of `type`.
void set_moves(Instruction& instruction, Type type, Plan plan, Route route = {});
void set_moves(Instruction& instruction, Type type, Moves moves, Route route = {});

// An access to `tile` that needs only the alignment of an element; its region is left open.
Access access_to(const Tile& tile, Access::Kind kind);

// Declares the bytes that the moves read, or write, as accesses like `model`, in as few regions as it can.
void declare_moves(Instruction& instruction, const Moves& moves, const Access& model);
void declare_indexed(Instruction& instruction, Plan plan, const Access& model);

}  // namespace aicsim::isa
