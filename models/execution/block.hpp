// One block of a launch: its cores and their on-chip memories.
#pragma once

#include "models/execution/core.hpp"
#include "models/mapping.hpp"

namespace aicsim::models {

class Block {
public:
    // `seat` says which of the chip's cores, or clusters for a mixed launch, it runs on.
    Block(Fabric& fabric, int number, int seat);

    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] const std::vector<std::unique_ptr<Core>>& cores() const { return cores_; }
    [[nodiscard]] bool ended() const;

private:
    void give_memories(std::vector<CoreView>& cores, const Target& target);

    int number_;
    std::optional<Mapping> memories_;
    std::vector<std::unique_ptr<Core>> cores_;
};

}  // namespace aicsim::models
