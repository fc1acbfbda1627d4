// What each core of a block has done with its TPipes, in program order.
#pragma once

#include <map>

#include "isa/sharing/fifo_notice.hpp"
#include "models/execution/observer.hpp"
#include "sim/checkers/citations.hpp"

namespace aicsim::sim {

// One core's end of one direction of a pipe. Pipes that follow each other on the same flags count as one.
struct FifoParty {
    struct Ring {
        uint32_t slots = 0, slot_bytes = 0;
        Mention declared;
        [[nodiscard]] bool matches(const Ring& other) const {
            return slots == other.slots && slot_bytes == other.slot_bytes;
        }
    };

    const models::CoreView* core = nullptr;
    abi::FifoEnd end{};  // as it last was
    abi::FifoShape shape{};
    bool closed = true;
    std::array<uint64_t, 2> tiles{};  // pushed to or popped from each vector core
    std::vector<Ring> rings;          // that tiles went through, without immediate repeats
    uint64_t credits = 0;
    uint32_t held = 0;
    uint32_t oldest_held = 0;
    Mention last_transfer, last_hold, idle_free;

    [[nodiscard]] Mention declaration() const { return {end.opened_at, "TPipe"}; }
};

// The cube core and one of its vector cores, on one direction of a pipe.
struct FifoLink {
    int ready_flag;
    size_t lane;
    const FifoParty& producer;
    const FifoParty& consumer;

    [[nodiscard]] uint64_t pushed() const { return producer.tiles.at(lane); }
    [[nodiscard]] uint64_t popped() const { return consumer.tiles.at(lane); }
};

class FifoLedger {
public:
    void add_core(const models::CoreView& core);
    const FifoParty& record(const models::CoreView& core, const Mention& call, const isa::FifoNotice& notice);

    // None unless the block has both kinds of core.
    [[nodiscard]] std::vector<FifoLink> links();

private:
    // The cube core, then the vector cores.
    static constexpr size_t kCores = 3;
    using Parties = std::array<FifoParty, kCores>;

    std::array<const models::CoreView*, kCores> cores_{};
    // By the flag, and whether the cube core produces.
    std::map<std::pair<int, bool>, Parties> channels_;
};

}  // namespace aicsim::sim
