// Writes verified fixes into the user's files.
#pragma once

#include "sim/result.hpp"

namespace aicsim::sim {

struct FixedFile {
    std::string name;
    size_t fixes = 0;
};

// Each file is replaced whole or not at all. Throws std::runtime_error if one cannot be written, or is no
// longer as it was checked.
std::vector<FixedFile> apply_fixes(const std::vector<KernelResult>& kernels);

}  // namespace aicsim::sim
