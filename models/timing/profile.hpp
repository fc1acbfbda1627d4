// Where the time of a launch went, by site.
#pragma once

#include <array>
#include <compare>
#include <map>
#include <string_view>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

struct Activity {
    enum class Kind : uint8_t { Launch, Issue, Work, Sync };

    isa::SiteId site = 0;
    Kind kind = Kind::Launch;
    isa::CoreKind core = isa::CoreKind::Vector;
    isa::Pipe pipe = isa::Pipe::S;
    std::string_view mnemonic;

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
    std::string_view mnemonic;

    auto operator<=>(const Stall&) const = default;
};

struct Traffic {
    uint64_t read = 0, written = 0;  // bytes that the cores asked for
    uint64_t hbm = 0;                // bytes of misses and write-backs
    uint64_t lines_read = 0, lines_hit = 0;
    uint64_t bursts = 0, unaligned_bursts = 0;
    uint64_t contended = 0;  // cycles that transfers lost to those of other cores
};

// What the instructions ask for, whenever they run.
struct Demand {
    uint64_t cube_flops = 0;
    double cube_cycles_at_peak = 0;
    uint64_t vector_repeats = 0;
    uint64_t bank_conflict_cycles = 0;
    uint64_t transfers = 0;                           // to or from GM
    std::array<uint64_t, isa::kSpaceCount> extent{};  // one past the highest byte used on any core
};

struct Profile {
    std::map<Activity, uint64_t> critical_path;
    std::map<Stall, uint64_t> stalls;  // summed over cores
    Traffic traffic;
    Demand demand;
};

}  // namespace aicsim::models
