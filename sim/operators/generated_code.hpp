// What an operator's build generates for its kernel: the macros for types and key, the tiling's struct, and
// the instance of an entry that is a template.
#pragma once

#include "sim/compile/source_tree.hpp"
#include "sim/operators/tiled_call.hpp"

namespace aicsim::sim {

// Whether the kernel names something that only such a build defines.
bool uses_generated_code(const SourceTree& tree);

// The names of the entry's parameters, as they are written.
Words entry_parameters(const SourceTree& tree);

// The keys that the source asks about with TILING_KEY_IS, as far as its text gives their numbers.
std::vector<uint64_t> written_keys(const SourceTree& tree);

// Without a key, a template takes the first value of each of its arguments.
OperatorBuild generate_build(const SourceTree& tree, const HostAnswer& host, const TiledCall& call,
                             std::optional<uint64_t> key);

// A test sets the key as it runs, and names the instance of the entry itself.
OperatorBuild generate_build_for_tests(const SourceTree& tree, const HostAnswer& host);

}  // namespace aicsim::sim
