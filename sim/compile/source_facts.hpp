// What the text of a kernel file and of its own headers says before it is compiled.
#pragma once

#include <optional>

#include "sim/compile/request.hpp"

namespace aicsim::sim {

enum class Convention {
    None,    // the file is no kernel
    Global,  // __global__ entries
    Simpler  // kernel_entry(args)
};

struct SourceFacts {
    Convention convention = Convention::None;
    // Empty when the source leaves doubt. A kernel that names no tile and no kind of core is Vector.
    std::optional<isa::LaunchKind> core;
    std::string core_reason;              // why, or what the doubt is
    bool has_launches = false;            // it holds a <<<>>>
    std::optional<Obstacle> unsupported;  // Ascend C, SIMT, register-level code or auto mode
};

// Starts no process. Throws CompileError if the file cannot be read.
SourceFacts inspect_source(const CompileRequest& request);

}  // namespace aicsim::sim
