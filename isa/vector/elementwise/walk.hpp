// The values and the definedness of an element-wise instruction.
#pragma once

#include <functional>

#include "isa/memory.hpp"
#include "isa/vector/elementwise/formulas.hpp"
#include "isa/vector/elementwise/stream.hpp"

namespace aicsim::isa {

inline constexpr size_t kMostInputs = 3;

using Inputs = std::array<Source, kMostInputs>;
// Computes `count` adjacent results. `dst` may equal an input.
using Kernel = std::function<void(std::byte* dst, const Inputs& inputs, size_t count)>;

struct Walk {
    Extent extent;
    Stream dst;
    std::array<Stream, kMostInputs> inputs;
    // An input shares bytes with `dst` without being the same elements.
    bool entangled = false;
    // What the instruction fills with zeros besides.
    Region cleared;

    void execute(const Memory& memory, const Kernel& kernel) const;
    void propagate(Definedness& definedness) const;
};

Kernel binary_kernel(BinaryOp op, Type type, Subnormals subnormals = Subnormals::Keep);
Kernel unary_kernel(UnaryOp op, Type type, Subnormals subnormals = Subnormals::Keep);

// Widens the inputs to float, applies the formula and narrows its result.
struct FloatFormula {
    Formula formula;
    Type result;
    std::array<Type, kMostInputs> types;
    Overflow overflow = Overflow::Natural;

    void operator()(std::byte* dst, const Inputs& inputs, size_t count) const;
};

}  // namespace aicsim::isa
