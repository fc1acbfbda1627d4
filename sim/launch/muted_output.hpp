// What a kernel prints would come once for each launch that is only a trial.
#pragma once

#include <array>

namespace aicsim::sim {

// While it lives, standard output and standard error lead nowhere.
class MutedOutput {
public:
    MutedOutput();
    ~MutedOutput();
    MutedOutput(const MutedOutput&) = delete;
    MutedOutput& operator=(const MutedOutput&) = delete;

private:
    std::array<int, 2> saved_{};
};

}  // namespace aicsim::sim
