// The macros that the device compiler defines.
#pragma once

#include "sim/compile/conditions.hpp"
#include "sim/compile/request.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// Which build of a file is meant. Either is the view before the kind of core is known.
enum class Pass { Vector, Cube, Either, Host };

constexpr Pass pass_of(isa::CoreKind kind) {
    return kind == isa::CoreKind::Cube ? Pass::Cube : Pass::Vector;
}

// The target's, then the user's, as -D options.
Words macro_flags(const CompileRequest& request, Pass pass);

// Those, the ones that our headers define, and the ones that we know to be left undefined.
KnownMacros known_macros(const CompileRequest& request, Pass pass);

}  // namespace aicsim::sim
