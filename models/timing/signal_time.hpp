// What the timing model keeps on each signal.
#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace aicsim::models {

// A link in a chain of activities, each of which had to wait for the one before; see critical_path.hpp.
struct PathNode;
void intrusive_ptr_add_ref(PathNode* node);
void intrusive_ptr_release(PathNode* node);

// A time, with the reason why it is no earlier.
struct Moment {
    uint64_t cycle = 0;
    boost::intrusive_ptr<PathNode> path;
};

class Unit;

struct SignalTime {
    bool expected = false;  // a step will raise it
    std::optional<Moment> raised;
    uint64_t slice = 0;
    uint64_t slice_cycles = 0;
    std::vector<Unit*> waiting;
};

}  // namespace aicsim::models
