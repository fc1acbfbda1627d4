// The unit of work that a system takes: a kernel with its arguments, on so many blocks.
#pragma once

#include "isa/instruction.hpp"

namespace aicsim::models {

// How a runtime reaches GM on behalf of a task, from outside the cores.
class RuntimePort {
public:
    virtual ~RuntimePort() = default;

    // Announces an access, which the caller then makes. Throws Stop if it cannot be made.
    virtual void access(const isa::Access& access, isa::SiteId site, std::string_view mnemonic) = 0;
    // The runtime has seen the value there, so the task's end follows the writes that made it.
    virtual void acquire(const isa::Region& word) = 0;
};

// A kernel with its arguments bound.
class Program {
public:
    virtual ~Program() = default;

    // Calls the entry, on a stack of the core's own. The stack is never unwound if the run stops early.
    virtual void run(const isa::CoreInfo& core) = 0;
    // The task's dependencies have ended. If false, it ends with no block. Both may throw Stop.
    virtual bool begin(RuntimePort& /*port*/) { return true; }
    // Its blocks have ended, and it is asked until it says so.
    virtual bool is_complete(RuntimePort& /*port*/) { return true; }
    // If no program may, no write needs to be kept for a poll to see.
    [[nodiscard]] virtual bool may_poll() const { return true; }
    // Bracket each turn of a core, so that it can have statics of its own.
    virtual void resume(const isa::CoreInfo& /*core*/) {}
    virtual void suspend(const isa::CoreInfo& /*core*/) {}
};

// What the way in which a kernel was declared and compiled does to its meaning.
struct Build {
    bool discards_scalar_cache = false;  // at exit, where it is otherwise written back
    bool inserts_dcci = false;           // around scalar accesses to GM
    bool frees_vector_stack = false;
    bool frees_api_scratch = false;
    bool has_auto_sync = false;            // the compiler orders some of Ascend C's calls by itself
    bool is_for_one_kind_of_core = false;  // by an option, and not by a guess
    bool is_declared_without_scheduler = false;
    bool has_one_vector_core = false;  // beside each cube core
};

// Counts in order of submission, from 0.
enum class TaskId : uint32_t {};

struct Task {
    Program* program = nullptr;  // it must outlive the run
    isa::LaunchKind kind = isa::LaunchKind::Vector;
    int blocks = 1;  // none for a task that only waits, or in which only its runtime acts
    int device = 0;
    bool is_drained = true;        // its runtime waits for the pipes after the entry returns
    bool meets_all_cores = false;  // a signal to all cores of a kind needs those outside the task too
    bool has_invented_blocks = false;
    Build build;
    bool starts_together = true;     // or else each block takes the next core that is free
    uint32_t code = 0;               // the same for tasks that run the same kernels
    std::optional<uint64_t> number;  // by which its user knows it, if not by its id
};

}  // namespace aicsim::models
