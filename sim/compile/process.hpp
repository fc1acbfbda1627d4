// Runs the compiler and the linker. No shell is involved.
#pragma once

#include <optional>

#include "sim/text/words.hpp"

namespace aicsim::sim {

struct ProcessResult {
    bool succeeded = false;
    std::string output;  // standard output and error, in the C locale
};

// The first word is the path of the program. Throws CompileError if it cannot be started.
ProcessResult run_process(const Words& command, const std::string& folder = ".");

// The same with this process's own input and output. Returns the exit status.
int run_attached(const Words& command);

// Whether one of the two started this process or one of its ancestors.
bool is_own_child();

// Empty if the variable is not set.
std::string environment(const char* name);

// The absolute path that a shell would run.
std::optional<std::string> find_program(const std::string& name);

}  // namespace aicsim::sim
