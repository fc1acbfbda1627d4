// A set of actors that never changes. Sets that are made from each other share all but the path to what is
// new, so each of a program's tasks can keep all those before it.
#pragma once

#include <memory>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

using isa::ActorId;

// Actors that were made together: those of a block, or of a task.
struct ActorRange {
    ActorId first = ActorId::None;
    int32_t count = 0;

    [[nodiscard]] ActorId operator[](int32_t place) const {
        return static_cast<ActorId>(static_cast<int32_t>(first) + place);
    }
    [[nodiscard]] bool holds(ActorId actor) const {
        return static_cast<uint32_t>(actor) - static_cast<uint32_t>(first) < static_cast<uint32_t>(count);
    }
};

class ActorSet {
public:
    ActorSet() = default;
    explicit ActorSet(ActorRange range);

    [[nodiscard]] bool empty() const { return root_ == nullptr; }
    [[nodiscard]] bool holds(ActorId actor) const;
    // It equals one of the two if that one has all.
    [[nodiscard]] ActorSet joined(const ActorSet& other) const;
    // Sets that were made apart may differ in this and still hold the same.
    bool operator==(const ActorSet&) const = default;

private:
    struct Node;
    using Link = std::shared_ptr<const Node>;

    static Link node_of(int64_t begin, int64_t end, int height);
    static Link join(const Link& one, const Link& other, int height);
    [[nodiscard]] Link root_at(int height) const;

    Link root_;
    int height_ = 0;
};

}  // namespace aicsim::models
