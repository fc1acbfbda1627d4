// Sees through functions such as `template <pipe_t A, pipe_t B> void wait(int id)`, whose one line says
// nothing of which flag is meant.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "sim/result.hpp"

namespace aicsim::sim {

class FlagWrappers {
public:
    using Pipes = std::pair<isa::Pipe, isa::Pipe>;

    void add(const Location& flag, Pipes pipes);

    // A line that serves several pairs of pipes is a wrapper. If `flag` is on one, this is the nearest
    // caller that is not.
    [[nodiscard]] std::optional<SourceLine> caller_of(const Location& flag) const;

private:
    [[nodiscard]] bool is_wrapper(const SourceLine& line) const;

    std::map<SourceLine, std::set<Pipes>> served_;
};

}  // namespace aicsim::sim
