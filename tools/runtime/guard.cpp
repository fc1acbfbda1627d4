#include "tools/runtime/guard.hpp"

#include <pthread.h>

#include "sim/launch/watchdog.hpp"

namespace aicsim::runtime {

namespace {

// The child of a fork must not inherit half a launch, nor a lock that no thread of its own holds.
std::recursive_mutex* mutex = [] {
    pthread_atfork([] { mutex->lock(); }, [] { mutex->unlock(); }, [] { mutex = new std::recursive_mutex; });
    return new std::recursive_mutex;
}();

}  // namespace

std::recursive_mutex& simulator_mutex() {
    return *mutex;
}

std::string failure_of(const sim::KernelResult& result) {
    if (result.obstacle && !result.stopped_for(sim::StopCause::NothingRan)) return result.obstacle->reason;
    for (const sim::Finding& finding : result.findings) {
        if (finding.rule == isa::rule::kDeadlock && finding.severity == sim::Severity::Error)
            return finding.message;
    }
    return {};
}

Guard::Guard(std::optional<double> seconds) : timed_(seconds.has_value()) {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, sim::kTickSignal})
        sigaction(signal, nullptr, &handlers_[signal]);
    sigaltstack(nullptr, &stack_);
    sim::catch_crashes();
    if (seconds) sim::start_watchdog({.timeout = seconds, .mebibytes = UINT64_MAX});
}

Guard::~Guard() {
    if (timed_) sim::stop_watchdog();
    for (const auto& [signal, handler] : handlers_) sigaction(signal, &handler, nullptr);
    sigaltstack(&stack_, nullptr);
}

}  // namespace aicsim::runtime
