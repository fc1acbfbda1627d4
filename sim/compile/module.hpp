// The device code of one source file, as a host program carries it.
#pragma once

#include "sim/compile/compile.hpp"

namespace aicsim::sim {

struct Module {
    isa::Arch arch = isa::kDefaultArch;
    std::string arch_reason;
    std::vector<CompiledKernel> objects;  // the cube's first
    std::string chip;                     // empty for the target's default; it is announced, and not packed
    // How `check` can build it again, with absolute paths. An earlier format leaves them empty.
    std::string file;
    std::vector<std::string> defines, include_folders;
};

// Fills in the file, the macros and the folders from which headers were taken.
void note_origin(Module& module, const CompileRequest& request);

std::string pack(const Module& module);

// Of what `pack` gave. The key, which tells modules apart, takes no time to read. Both throw
// std::runtime_error for the output of another version.
std::string packed_key(const char* packed);
Module unpack(const char* packed);

}  // namespace aicsim::sim
