// Where the time of a launch went, by site.
#pragma once

#include <array>
#include <compare>
#include <map>
#include <string_view>
#include <vector>

#include "isa/vocabulary.hpp"
#include "models/execution/task.hpp"

namespace aicsim::models {

struct Activity {
    enum class Kind : uint8_t { Launch, Issue, Work, Sync };
    enum class Delay : uint8_t { Other, Flag, CrossCore, SignalQueue, BarrierAll };

    isa::SiteId site = 0;
    Kind kind = Kind::Launch;
    isa::CoreKind core = isa::CoreKind::Vector;
    isa::Pipe pipe = isa::Pipe::S;
    std::string_view mnemonic;
    Delay delay = Delay::Other;  // of a Sync

    [[nodiscard]] std::string_view label() const {
        return kind == Kind::Launch ? "launch" : kind == Kind::Issue ? "issue" : mnemonic;
    }
    auto operator<=>(const Activity&) const = default;
};

// Why a pipe stood idle with an instruction at its head.
struct Stall {
    enum class Cause : uint8_t { Flag, OtherCore, Barrier, FullQueue };

    isa::SiteId site = 0;
    isa::SiteId signalled_at = 0;
    Cause cause = Cause::Flag;
    isa::CoreKind core = isa::CoreKind::Vector;
    isa::Pipe pipe = isa::Pipe::S;
    isa::Pipe awaited = isa::Pipe::S;

    auto operator<=>(const Stall&) const = default;
};

struct Traffic {
    uint64_t read = 0, written = 0;  // bytes that the cores asked for
    uint64_t hbm = 0;                // bytes of misses and write-backs
    uint64_t lines_read = 0, lines_hit = 0;
    uint64_t bursts = 0, unaligned_bursts = 0;
    double l1_conflict_cycles = 0;  // that loads lost to MTE1, on all cores

    void add(const Traffic& other) {
        read += other.read;
        written += other.written;
        hbm += other.hbm;
        lines_read += other.lines_read;
        lines_hit += other.lines_hit;
        bursts += other.bursts;
        unaligned_bursts += other.unaligned_bursts;
        l1_conflict_cycles += other.l1_conflict_cycles;
    }
};

// The part of the demand that adds up.
struct Load {
    uint64_t cube_flops = 0;
    double cube_cycles_at_peak = 0;
    uint64_t bank_conflict_cycles = 0;

    void add(const Load& other) {
        cube_flops += other.cube_flops;
        cube_cycles_at_peak += other.cube_cycles_at_peak;
        bank_conflict_cycles += other.bank_conflict_cycles;
    }
};

// What the instructions ask for, whenever they run.
struct Demand : Load {
    std::array<uint64_t, isa::kSpaceCount> extent{};  // one past the highest byte used on any core
};

struct CoreLoad {
    isa::CoreKind kind = isa::CoreKind::Vector;
    uint64_t finished = 0;
    // The cycles in which each pipe could start nothing else. Unlike `busy`, it leaves out what could
    // overlap.
    std::array<uint64_t, isa::kPipeCount> occupied{};
};

// When and where tasks ran.
struct Schedule {
    // Why something could start no earlier.
    struct Cause {
        uint64_t cycle = 0;
        std::optional<TaskId> task;
        bool held_cores = false;  // or else it is a dependency
    };
    struct TaskSpan {
        uint64_t begin = 0, end = 0;
        Cause first_cause, cause;  // for its first block, and for the one that ended last
    };
    struct CoreSpan {
        TaskId task;
        int block, device;
        isa::CoreKind kind;
        int physical;
        uint64_t begin, end;
    };

    std::vector<TaskSpan> tasks;  // by id
    std::vector<CoreSpan> cores;  // in order of their beginnings
    bool is_whole = true;         // every task came to its end
};

struct Profile {
    std::map<Activity, uint64_t> critical_path;
    std::map<Stall, uint64_t> stalls;  // summed over cores
    Traffic traffic;
    Demand demand;
    std::vector<CoreLoad> cores;
    Schedule schedule;  // empty for a system that takes one task
};

}  // namespace aicsim::models
