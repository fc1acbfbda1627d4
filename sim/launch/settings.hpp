// What the user asks for, from the command line or a launch file. What is left empty is inferred.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/result.hpp"

namespace aicsim::sim {

inline constexpr int kMostBlocks = 65535;

struct Limits {
    double seconds = 60;  // compiling has an allowance of its own
    uint64_t mebibytes = 4096;
};

// The values that an input can take in real use.
struct Range {
    int64_t min = 0, max = 0;
    int64_t step = 1;  // from `min`
};

struct Settings {
    std::string file;
    std::string partner;  // the other half of a mixed kernel
    std::optional<isa::Arch> arch;
    std::string arch_reason;
    std::string chip;
    std::string entry;
    std::optional<isa::LaunchKind> core;
    std::optional<int> blocks;
    Arguments args;
    std::vector<std::pair<std::string, Range>> ranges;  // by the names that `args` takes
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    std::string pto_isa;
    Limits limits;
};

// Both throw std::runtime_error that lists the choices.
isa::Arch parse_arch(std::string_view text);
isa::LaunchKind parse_core(std::string_view text);

// Fills in the target, and the partner of an X_aic or X_aiv file, from where the file lies.
Settings with_defaults(Settings settings);

// A result that says which kernel it is about, and nothing else yet.
KernelResult blank_result(const Settings& settings);

}  // namespace aicsim::sim
