// A compiled kernel in this process. It stays loaded until the process ends.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "sim/compile/compile.hpp"
#include "sim/source/entry.hpp"

namespace aicsim::sim {

class DebugInfo;
class ObjectFile;

struct LoadedKernel {
    CompiledKernel compiled;
    void* handle = nullptr;            // from dlopen
    uintptr_t base = 0;                // added to the addresses in the file
    std::span<const std::byte> image;  // all that is mapped: code, constants and statics
    std::span<std::byte> statics;      // the writable data, of which each core needs a copy
    std::vector<Entry> entries;        // the __global__ functions and kernel_entry, in source order
    std::shared_ptr<const ObjectFile> file;
    std::shared_ptr<DebugInfo> debug;
    mutable std::optional<bool> may_poll;  // worked out for its first launch
};

// Loading one object twice gives the same record. Throws CompileError, as for an undefined function.
const LoadedKernel& load_kernel(const CompiledKernel& compiled);

// The kernel whose image holds the address, or null.
const LoadedKernel* kernel_at(uintptr_t address);

std::span<const LoadedKernel* const> loaded_kernels();

}  // namespace aicsim::sim
