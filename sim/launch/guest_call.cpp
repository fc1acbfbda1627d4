#include "sim/launch/guest_call.hpp"

namespace aicsim::sim {
namespace {

std::string call_failure;
models::StopCause failure_cause;

}  // namespace

void note_failed_call(const std::exception& error) {
    call_failure = error.what();
    failure_cause = models::cause_of(error, models::StopCause::Unsupported);
}

void stop_at_failed_call(const void* frame) {
    current_turn.program->stop(failure_cause, std::move(call_failure), site_of_caller(frame));
}

}  // namespace aicsim::sim
