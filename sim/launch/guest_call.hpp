// The way from the user's instrumented code into the simulator.
#pragma once

#include "sim/launch/program.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {

void note_failed_call(const std::exception& error);
void stop_at_failed_call(const void* frame);

// No exception may pass into the guest, whose stack must never unwind. `frame` is that of the function that
// it called.
template <class Work>
[[gnu::always_inline]] inline void enter_simulator(const void* frame, Work work) {
    current_turn.in_simulator = true;
    current_turn.is_lively = true;
    try {
        if (limit_reached != 0) stop_at_limit(site_of_caller(frame));
        work();
        current_turn.in_simulator = false;
        return;
    } catch (const std::exception& error) {
        note_failed_call(error);
    }
    // Outside the handler: a fiber must not be left with an exception in flight.
    stop_at_failed_call(frame);
    // Keeps that a call, so that the frame outlives it.
    asm volatile("");
}

}  // namespace aicsim::sim
