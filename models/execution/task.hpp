// The unit of work that a system takes: a kernel with its arguments, on so many blocks.
#pragma once

#include "isa/vocabulary.hpp"

namespace aicsim::models {

// A kernel with its arguments bound.
class Program {
public:
    virtual ~Program() = default;

    // Calls the entry, on a stack of the core's own. The stack is never unwound if the run stops early.
    virtual void run(const isa::CoreInfo& core) = 0;
    // If no program may, no write needs to be kept for a poll to see.
    [[nodiscard]] virtual bool may_poll() const { return true; }
    // Bracket each turn of a core, so that it can have statics of its own.
    virtual void resume(const isa::CoreInfo& /*core*/) {}
    virtual void suspend(const isa::CoreInfo& /*core*/) {}
};

// Counts in order of submission, from 0.
enum class TaskId : uint32_t {};

struct Task {
    Program* program = nullptr;  // it must outlive the run
    isa::LaunchKind kind = isa::LaunchKind::Vector;
    int blocks = 1;
    int device = 0;
    bool is_drained = true;  // its runtime waits for the pipes after the entry returns
};

}  // namespace aicsim::models
