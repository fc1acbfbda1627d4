// One thing that a host program puts on a stream: a launch, a copy, or an event's mark.
#pragma once

#include "tools/runtime/host_launch.hpp"

namespace aicsim::runtime {

// For each stream, how many of its operations are sure to have ended.
using Knowledge = std::map<int, uint64_t>;

inline void learn(Knowledge& knowledge, const Knowledge& more) {
    for (const auto& [stream, count] : more) knowledge[stream] = std::max(knowledge[stream], count);
}

struct Operation {
    // What the host does at once and waits for is on a stream of its own.
    static constexpr int kHost = -1, kDefaultStream = 0;

    std::string name;  // of the kernel or the call
    std::unique_ptr<HostLaunch> launch;
    std::function<void()> perform;  // for anything else that moves bytes
    Footprint footprint;
    bool frees = false;
    double duration = 0;  // in microseconds, of what is no launch

    int stream = kHost;
    uint64_t number = 0;  // on its stream, from 1
    uint64_t serial = 0;  // among all, from 0
    Knowledge known;      // as it ends
    std::vector<std::shared_ptr<Operation>> awaited;
    double microseconds = 0;  // when it may start, and later when it has ended
    bool has_ended = false;
    bool has_stalled = false;  // alone, and nothing has run since

    [[nodiscard]] bool is_known_to(const Knowledge& knowledge) const {
        const auto count = knowledge.find(stream);
        return count != knowledge.end() && count->second >= number;
    }
};

using OperationPtr = std::shared_ptr<Operation>;

}  // namespace aicsim::runtime
