// The kinds of finding.
#pragma once

#include <cstdint>
#include <string_view>

namespace aicsim::isa {

// Most severe first.
enum class Severity : uint8_t { Error, Warning, Note };

namespace rule {
inline constexpr std::string_view kRace = "race";
inline constexpr std::string_view kCrossCoreRace = "cross-core-race";
inline constexpr std::string_view kUbMisaligned = "ub-misaligned";
inline constexpr std::string_view kMisaligned = "misaligned";
inline constexpr std::string_view kOutOfBounds = "out-of-bounds";
inline constexpr std::string_view kUninitializedRead = "uninitialized-read";
inline constexpr std::string_view kEventPoolOverflow = "event-pool-overflow";
inline constexpr std::string_view kEventReuse = "event-reuse";
inline constexpr std::string_view kEventLeak = "event-leak";
inline constexpr std::string_view kDeadlock = "deadlock";
inline constexpr std::string_view kFifoProtocol = "fifo-protocol";
inline constexpr std::string_view kStaleCache = "stale-cache";
inline constexpr std::string_view kOperandOverlap = "operand-overlap";
inline constexpr std::string_view kInvalidInstruction = "invalid-instruction";
inline constexpr std::string_view kUnfinishedStore = "unfinished-store";
inline constexpr std::string_view kRedundantSync = "redundant-sync";
inline constexpr std::string_view kUncheckedEntry = "unchecked-entry";
inline constexpr std::string_view kDmaWorkspace = "dma-workspace";
}  // namespace rule

}  // namespace aicsim::isa
