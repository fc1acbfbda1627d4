// How much an instruction asks of its pipe. The timing model turns this into cycles.
#pragma once

#include <boost/container/small_vector.hpp>
#include <variant>

#include "isa/vocabulary.hpp"

namespace aicsim::isa {

struct ScalarWork {
    uint32_t operations = 1;
};

// Vector operations that cost alike. Add stands for all of add, subtract, min, max and bitwise logic.
enum class VectorOp : uint8_t {
    Add,
    Multiply,
    MultiplyAdd,
    Divide,
    WithScalar,
    Unary,
    Exp,
    Log,
    Sqrt,
    Reciprocal,
    Convert,
    Compare,
    CompareScalar,
    Select,
    Fill,
    Copy,
    Broadcast,
    ReduceRepeat,
    ReduceBlock,
    Gather,
    GatherBlocks,
    Transpose,
    Sort,
    Merge,
};

// `issues` machine instructions that together run `repeats` repeats of 256 bytes.
struct VectorPass {
    VectorOp op = VectorOp::Add;
    uint32_t repeats = 1;
    uint32_t issues = 1;
    bool after_barrier = false;
};

struct VectorWork {
    Type type = Type::F32;
    boost::container::small_vector<VectorPass, 2> passes;

    [[nodiscard]] uint64_t repeats() const {
        uint64_t total = 0;
        for (const VectorPass& pass : passes) total += pass.repeats;
        return total;
    }
};

// A fill has `from` equal to `to`.
struct TransferWork {
    Space from = Space::Gm;
    Space to = Space::Ub;
    uint64_t bytes = 0;
    uint32_t bursts = 1;
    uint32_t issues = 1;
    bool changes_layout = false;
};

struct MatmulWork {
    Type type = Type::F16;  // of the factors
    uint32_t m = 0, k = 0, n = 0;
    bool accumulates = false;
};

using Work = std::variant<ScalarWork, VectorWork, TransferWork, MatmulWork>;

}  // namespace aicsim::isa
