// Values to try for a float. No hook reports what a float is compared with, so they are drawn from the
// numbers in the source, and a probe shows which of them the kernel asks about.
#pragma once

#include "sim/explore/frontier.hpp"

namespace aicsim::sim {

class FloatValues {
public:
    explicit FloatValues(const Kernel& kernel) : kernel_(kernel) {}

    // The choices that give `key` each value, plainest first. The numbers on `lines` are the likeliest.
    std::vector<Choice> choices(const Space& space, const Choice& from, const InputKey& key,
                                const std::set<SourceLine>& lines);

private:
    struct Literal {
        SourceLine line;
        double value;
        bool is_written_as_float;
    };

    const std::vector<Literal>& literals();

    const Kernel& kernel_;
    std::optional<std::vector<Literal>> literals_;
};

// The floats that may lie in the bytes which an untyped input stands for.
std::vector<InputKey> floats_within(const Space& space, const InputKey& key);

}  // namespace aicsim::sim
