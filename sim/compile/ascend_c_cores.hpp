// Which kinds of core an Ascend C kernel needs. Where it does not say, the device compiler goes by what it
// calls.
#pragma once

#include <functional>

#include "sim/compile/compile.hpp"
#include "sim/compile/object_file.hpp"
#include "sim/compile/source_facts.hpp"

namespace aicsim::sim {

// From the symbol of a function outside any namespace, such as an intrinsic; else empty.
std::string_view global_name(std::string_view symbol);

// The cube's first, and only if an entry may need it.
std::vector<CompiledKernel> compile_for_its_cores(
    const SourceFacts& facts, const std::function<CompiledKernel(isa::CoreKind)>& compile);

// Whether the entry computes on this kind of core, or takes part in what the other kind does. Copies say
// nothing, since the library picks their route as it runs.
bool works_on(isa::CoreKind kind, const ObjectFile& object, const Function& entry);

}  // namespace aicsim::sim
