// The instructions that a core's calls were lowered to. Loops make the same few calls over and over, and a
// replay costs a fraction of a lowering.
#pragma once

#include <memory>
#include <span>

#include "models/execution/call_key.hpp"
#include "models/execution/decoded.hpp"

namespace aicsim::models {

struct KeptCall {
    KeptCall* next = nullptr;                // what was called after it last time
    std::optional<uint64_t> states_version;  // if the lowering peeked at any
    uint64_t result = 0;
    int tensor = -1;  // its place among the operands
    uint64_t tensor_address = 0;
    std::function<void()> change_states;
    CallKey::Words key;
    boost::container::small_vector<KeptInstruction, 1> instructions;

    void move_tensor_to(uint64_t address);
    // False if running the instruction changes it, or if it hands something back to the kernel.
    static bool can_hold(const isa::Instruction& instruction);
};

class CallCache {
public:
    // Prefetching pays only where many cores take turns.
    explicit CallCache(bool prefetches) : prefetches_(prefetches) {}

    KeptCall* find(const CallKey& key, uint64_t states_version);

    // True on the second sight of a call, and then not again until another has taken its place.
    bool is_worth_keeping(const CallKey& key);
    void keep(const CallKey& key, std::unique_ptr<KeptCall> call);

private:
    struct Slot {
        uint64_t hash = 0;
        uint64_t sights = 0;
        std::unique_ptr<KeptCall> call;  // stays when it is replaced, since others lead to it
    };

    Slot& slot_for(uint64_t hash);
    KeptCall* look_up(const CallKey& key);

    bool prefetches_;
    uint64_t calls_ = 0;
    KeptCall* last_ = nullptr;
    std::vector<Slot> slots_;
};

}  // namespace aicsim::models
