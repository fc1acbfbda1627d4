// The results of `check`, kept by everything that they depend on.
#pragma once

#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

class ResultCache {
public:
    ResultCache();

    // From the cache, or else by check_file.
    [[nodiscard]] std::vector<KernelResult> check(const KernelFile& file) const;

private:
    [[nodiscard]] std::string path_for(const KernelFile& file) const;

    std::string simulator_;  // the hash of this library
};

}  // namespace aicsim::sim
