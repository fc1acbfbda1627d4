// What a file's host wrappers say about how its kernels are launched.
#pragma once

#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

struct RecordedLaunch {
    static constexpr int16_t kOpen = -1;  // a byte that differs from call to call
    using Bytes = std::vector<int16_t>;

    std::string entry;  // the demangled symbol
    int blocks = 0;     // zero if it is open
    std::vector<Bytes> arguments;
};

class Wrappers {
public:
    // Calls each function that launches a kernel, in a process of its own, and records the launches without
    // running them. A wrapper that does not compile, crashes or hangs tells nothing.
    explicit Wrappers(const Settings& settings);

    // The file with the block count and the arguments that the wrappers fix, unless the user gave others.
    // What a wrapper takes from its own parameters stays open.
    [[nodiscard]] KernelFile applied_to(KernelFile file, const CoreEntries& entries) const;

private:
    std::vector<RecordedLaunch> launches_;
};

}  // namespace aicsim::sim
