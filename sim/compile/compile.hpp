// From a kernel file to a shared object for one kind of core, through the cache.
#pragma once

#include "models/execution/task.hpp"
#include "sim/compile/request.hpp"

namespace aicsim::sim {

struct UserFile {
    std::string compiled_as;  // its name in the debug information
    std::string name;         // its name in reports
    std::string text;
    bool is_library = false;  // from a checkout of pto-isa, or the whole folder of Ascend C's headers
};

struct CompiledKernel {
    std::string object;  // the bytes of the shared object
    isa::CoreKind kind = isa::CoreKind::Vector;
    // Hexadecimal. It changes with the source, every header that it read, the flags, compiler and target.
    std::string key;
    std::vector<UserFile> files;  // the kernel's own first; none of our headers or the system's
    models::Build build;
    bool has_entries = true;  // an orchestration has none
};

// Starts no process when the cache has the object. Throws CompileError.
CompiledKernel compile_kernel(const CompileRequest& request, isa::CoreKind kind);
// The same for a simpler orchestration, with our adapter after it. simpler's headers count as a library.
CompiledKernel compile_orchestration(const CompileRequest& request);

}  // namespace aicsim::sim
