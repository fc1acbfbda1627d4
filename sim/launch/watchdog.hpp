// Turns a kernel's crash, or a run past its limits, into the end of the launch at the kernel's line.
#pragma once

#include <csignal>

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// It takes over the process's signals, so it is for a worker.
void catch_crashes();

inline constexpr int kTickSignal = SIGVTALRM;

// Counts from now. A process that cannot be stopped in good order soon after exits with a status below.
void start_watchdog(const Limits& limits);
void stop_watchdog();

inline constexpr int kSpinStatus = 123;
inline constexpr int kTimeLimitStatus = 124;
inline constexpr int kMemoryLimitStatus = 125;

// The reason that goes with one of those statuses.
Obstacle limit_obstacle(int status, const Limits& limits, std::string_view noun = "kernel");

// Zero, or one of those statuses. The hooks test it, since the simulator cannot be stopped just anywhere.
extern volatile std::sig_atomic_t limit_reached __attribute__((visibility("hidden")));
[[noreturn]] void stop_at_limit(isa::SiteId site);

[[noreturn]] void fail_outside_launch(const char* instruction);

}  // namespace aicsim::sim
