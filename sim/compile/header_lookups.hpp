// The places at which the compiler may have looked for a header by itself. It lists only the files that it
// found, but one that appears in such a place changes the object too.
#pragma once

#include <optional>

#include "sim/compile/request.hpp"
#include "sim/compile/source_tree.hpp"

namespace aicsim::sim {

// `dependencies` are the files that it read besides the tree. Empty if the places cannot be told, as when a
// macro makes the name that __has_include asks for.
std::optional<Words> places_looked_at(const CompileRequest& request, const SourceTree& tree,
                                      const Words& dependencies);

}  // namespace aicsim::sim
