#include "tools/runtime/guard.hpp"

#include "sim/launch/watchdog.hpp"

namespace aicsim::runtime {

std::recursive_mutex& simulator_mutex() {
    static std::recursive_mutex mutex;
    return mutex;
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
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM})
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
