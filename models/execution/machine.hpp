// Runs a launch: values, blocking and ordering, but no time. Cores take turns in a fixed order, and an
// instruction takes effect as soon as its pipe is free to start it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/execution/observer.hpp"
#include "models/execution/sync_edits.hpp"
#include "models/global_memory.hpp"
#include "models/target.hpp"

namespace aicsim::models {

class CallTap;

// A kernel with its arguments bound.
class Program {
public:
    virtual ~Program() = default;

    // Calls the entry, on a stack of the core's own. The stack is never unwound if the run stops early.
    virtual void run(const isa::CoreInfo& core) = 0;
    // If not, no write needs to be kept for a poll to see.
    [[nodiscard]] virtual bool may_poll() const { return true; }
    // Bracket each turn of a core, so that it can have statics of its own.
    virtual void resume(const isa::CoreInfo& /*core*/) {}
    virtual void suspend(const isa::CoreInfo& /*core*/) {}
};

struct Launch {
    isa::LaunchKind kind = isa::LaunchKind::Vector;
    int blocks = 1;
    uint64_t instruction_limit = 2'000'000'000;
    bool compute_values = true;
    const SyncEdits* edits = nullptr;
    SyncAdditions* additions = nullptr;
    CallTap* tap = nullptr;
};

inline constexpr std::string_view kNeedsPeerDevice =
    "needs a peer device: it waits for a value in GM that no core of this launch writes";

struct Outcome {
    enum class Kind { Running, Finished, Standstill, Stopped };

    Kind kind = Kind::Running;
    std::string reason;  // why it was Stopped
    isa::SiteId site = 0;
    uint64_t instructions = 0;  // that the user wrote, scalar GM accesses included
    bool did_work = false;      // some instruction other than a barrier ran
    // The mnemonic at each site that was reached, by site; empty elsewhere.
    std::vector<std::string_view> reached;
};

class Machine {
public:
    Machine(const Target& target, const Launch& launch, GlobalMemory& gm, Program& program);
    ~Machine();
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    void add_observer(Observer& observer);

    // Gives the cores of the next block their turns. False once the run has ended.
    bool advance();
    [[nodiscard]] const Outcome& outcome() const;

private:
    class Scheduler;
    std::unique_ptr<Scheduler> scheduler_;
};

// The way in for a kernel's code. A core must be having its turn.
namespace running_core {

struct ScalarAccess {
    uint64_t address;
    uint64_t bytes;
    isa::Access::Kind kind;  // Poll for a volatile read
    isa::SiteId site;
};

// If this or `access` throws, the caller must `stop`.
uint64_t call(const char* name, std::span<const abi::Operand> operands, isa::SiteId site);
// Announces a plain-pointer access to GM or to the UB window, which the kernel then makes itself.
void access(const ScalarAccess& access);
// Ends the run as incomplete. It may be called from a signal handler.
[[noreturn]] void stop(std::string reason, isa::SiteId site);

}  // namespace running_core

}  // namespace aicsim::models
