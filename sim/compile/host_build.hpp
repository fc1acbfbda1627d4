// The host's side of a file that holds kernels or launches. It is not instrumented.
#pragma once

#include "sim/compile/module.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// Writes an object file that carries the module, and returns the files that were read. Paths in `flags` must
// be absolute. Throws CompileError.
Words compile_host_object(const CompileRequest& request, const Module& module, const Words& flags,
                          const std::string& output, const std::string& more_code = {});

// A loadable object that exports every function, and whose launches call aicsim_record_configuration and
// aicsim_record_launch. Throws CompileError.
CompiledKernel compile_for_recording(const CompileRequest& request);

}  // namespace aicsim::sim
