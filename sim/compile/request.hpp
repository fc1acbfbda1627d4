// What to compile, and how compiling fails.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "sim/result.hpp"

namespace aicsim::sim {

// What an operator's build generates for one choice of types and tiling key.
struct OperatorBuild {
    std::string beginning, ending;  // of the kernel's file
    bool is_for_tests = false;      // which call the entry as it is written
};

struct CompileRequest {
    std::string file;  // as the user gave it, which is how reports name it
    isa::Arch arch = isa::kDefaultArch;
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;         // NAME or NAME=VALUE
    std::string pto_isa;                      // a checkout to use in place of the built-in headers
    std::vector<std::string> forced_headers;  // as with -include; absolute, or a name to search for
    std::string standard = "gnu++17";
    // The vendor's Ascend C headers, as the user names them. They are looked for if this is empty.
    std::string ascend_c;
    bool has_auto_sync = true;
    std::optional<OperatorBuild> operator_build;
    // A checkout of simpler and the name of its runtime. By default both follow from where the file lies.
    std::string simpler, simpler_runtime;
    bool launches_plain_functions = false;  // the file's own AICORE functions are its entries
    bool takes_own_tensor_header = false;   // even if there is a checkout of simpler
    bool searches_repository = false;       // for the headers that no folder above supplies
    bool is_for_debugger = false;           // with every variable, under the files' own names
};

// A kernel could not be read, compiled or loaded.
class CompileError : public std::runtime_error {
public:
    explicit CompileError(Obstacle cause) : std::runtime_error(cause.reason), obstacle(std::move(cause)) {}

    Obstacle obstacle;
};

// For a file, folder or process that failed us.
inline CompileError host_trouble(std::string reason) {
    return CompileError({.reason = std::move(reason), .cause = StopCause::HostTrouble});
}

}  // namespace aicsim::sim
