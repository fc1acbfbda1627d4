// Host code that computes tilings: an operator's own, and the parts of the vendor's library that it calls.
#pragma once

#include "sim/compile/request.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// The bytes of an object file, through the cache. Throws CompileError.
std::string compile_tiling_object(CompileRequest request);

// The functions and data that the objects use and that neither they nor this process define.
Words undefined_symbols(const Words& objects);

// Adds the objects that define what is missing: from these sources, and from the library's. A source is
// tried if it holds the name, so that only what is called gets compiled.
void add_missing_objects(Words& objects, const CompileRequest& request, Words sources);

}  // namespace aicsim::sim
