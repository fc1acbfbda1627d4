// The kinds of finding.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace aicsim::isa {

// Most severe first.
enum class Severity : uint8_t { Error, Warning, Note };

namespace rule {
inline constexpr std::string_view kRace = "race";
inline constexpr std::string_view kCrossCoreRace = "cross-core-race";
inline constexpr std::string_view kTaskRace = "task-race";
inline constexpr std::string_view kUbMisaligned = "ub-misaligned";
inline constexpr std::string_view kMisaligned = "misaligned";
inline constexpr std::string_view kOutOfBounds = "out-of-bounds";
inline constexpr std::string_view kUninitializedRead = "uninitialized-read";
inline constexpr std::string_view kEventPoolOverflow = "event-pool-overflow";
inline constexpr std::string_view kEventReuse = "event-reuse";
inline constexpr std::string_view kEventLeak = "event-leak";
inline constexpr std::string_view kDeadlock = "deadlock";
inline constexpr std::string_view kFifoProtocol = "fifo-protocol";
inline constexpr std::string_view kQueueProtocol = "queue-protocol";
inline constexpr std::string_view kStaleCache = "stale-cache";
inline constexpr std::string_view kOperandOverlap = "operand-overlap";
inline constexpr std::string_view kInvalidInstruction = "invalid-instruction";
inline constexpr std::string_view kUnfinishedStore = "unfinished-store";
inline constexpr std::string_view kRedundantSync = "redundant-sync";
inline constexpr std::string_view kUncheckedEntry = "unchecked-entry";
inline constexpr std::string_view kLiveTileOverwritten = "live-tile-overwritten";
inline constexpr std::string_view kDmaWorkspace = "dma-workspace";
inline constexpr std::string_view kHostPointer = "host-pointer";
inline constexpr std::string_view kNonFinite = "non-finite";
}  // namespace rule

struct RuleTraits {
    enum class Subject : uint8_t {
        Other,
        Order,      // of two accesses, or of one and the return; another address may remove it
        Signals,    // flags, counters and credits, whatever the data
        Placement,  // of an access, which is then not made
    };

    std::string_view name;
    Subject subject = Subject::Other;
    bool is_symmetric = false;      // in a loop its two lines meet both ways round
    bool needs_two_cores = false;   // as a rule
    bool has_kinds = false;         // one line may break it in several ways, each with its own remedy
    bool turns_on_extents = false;  // on how many elements are valid, more than on where they lie
    size_t telling_locations = 2;   // further ones give context, which varies with the inputs
};

// Any other rule has the defaults.
inline const RuleTraits& traits_of(std::string_view name) {
    using enum RuleTraits::Subject;
    static constexpr std::array<RuleTraits, 15> kTraits{{
        {.name = rule::kRace, .subject = Order, .is_symmetric = true},
        {.name = rule::kCrossCoreRace, .subject = Order, .is_symmetric = true, .needs_two_cores = true},
        // The lines that submit the two tasks count too.
        {.name = rule::kTaskRace, .subject = Order, .is_symmetric = true, .telling_locations = 4},
        {.name = rule::kUnfinishedStore, .subject = Order},
        {.name = rule::kStaleCache, .needs_two_cores = true},
        {.name = rule::kEventPoolOverflow, .subject = Signals},
        {.name = rule::kEventReuse, .subject = Signals},
        {.name = rule::kEventLeak, .subject = Signals},
        {.name = rule::kDeadlock, .subject = Signals, .telling_locations = 1},
        {.name = rule::kFifoProtocol, .subject = Signals, .needs_two_cores = true, .has_kinds = true},
        {.name = rule::kQueueProtocol, .subject = Signals, .has_kinds = true},
        {.name = rule::kOutOfBounds, .subject = Placement},
        {.name = rule::kInvalidInstruction,
         .subject = Placement,
         .has_kinds = true,
         .turns_on_extents = true},
        {.name = rule::kUninitializedRead, .turns_on_extents = true},
        {},
    }};
    return *std::find_if(kTraits.begin(), kTraits.end() - 1,
                         [&](const RuleTraits& one) { return one.name == name; });
}

}  // namespace aicsim::isa
