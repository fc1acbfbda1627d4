// The host's compiler and linker, and how kernels are built with them.
#pragma once

#include "sim/compile/process.hpp"

namespace aicsim::sim {

struct Compiler {
    Words command;  // more than one word if CXX has options or a launcher
    bool is_clang = false;
    std::string identity;  // changes when the compiler does
};

// CXX, else the fastest that is installed. Throws CompileError if there is none.
const Compiler& host_compiler();

// For the host and the device alike.
Words language_flags(const std::string& standard);

// For device code. Parameters are described only with `full_debug_information`; lines always are.
Words kernel_flags(bool full_debug_information);
// For a kernel that may have types of over 16 bytes which are no structs. They slow every access.
Words wide_access_flags();

// To be followed by the output and the objects.
Words link_flags();
// Throws CompileError if there is none.
std::string find_linker();

// The size and time of a file, which stand for its contents if a package manager looks after it.
std::string stamp_of(const std::string& path);

}  // namespace aicsim::sim
