#include "sim/launch/watchdog.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <chrono>
#include <cstring>
#include <ctime>
#include <system_error>
#include <utility>

#include "sim/compile/object_file.hpp"
#include "sim/launch/program.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr timespec kTick{0, 20'000'000};
constexpr auto kGrace = std::chrono::seconds(5);
constexpr size_t kHandlerStackBytes = 256 * 1024;
constexpr uintptr_t kLargestFrame = uintptr_t{1} << 30U;

// Of processor time, and only when the user has set no time limit.
constexpr double kLongestSpinSeconds = 3;

Limits watched_limits;
timer_t timer;
pid_t owner_of_timer = 0;  // a forked process has none of its parent's
double lively_at = 0;
Clock::time_point started, reached_at;

struct Registers {
    uintptr_t pc, stack, frame;
};

#if defined(__x86_64__)
constexpr int kDwarfFrameRegister = 6;
Registers registers_of(const void* context) {
    const auto* saved = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs;
    return {static_cast<uintptr_t>(saved[REG_RIP]), static_cast<uintptr_t>(saved[REG_RSP]),
            static_cast<uintptr_t>(saved[REG_RBP])};
}
#elif defined(__aarch64__)
constexpr int kDwarfFrameRegister = 29;
Registers registers_of(const void* context) {
    const mcontext_t& saved = static_cast<const ucontext_t*>(context)->uc_mcontext;
    return {saved.pc, saved.sp, saved.regs[kDwarfFrameRegister]};
}
#else
#error "aicsim runs on x86-64 and aarch64"
#endif

_Unwind_Reason_Code find_kernel_frame(_Unwind_Context* context, void* site) {
    const uintptr_t pc = _Unwind_GetIP(context) - 1;
    if (kernel_at(pc) == nullptr) return _URC_NO_REASON;
    const auto* frame = reinterpret_cast<const void*>(_Unwind_GetGR(context, kDwarfFrameRegister));
    *static_cast<isa::SiteId*>(site) = site_of_interrupt(pc, frame);
    return _URC_END_OF_STACK;
}

// The C library keeps no frame pointers, so a fault inside it takes the unwinder to trace back.
isa::SiteId site_of_fault(const Registers& registers, const siginfo_t& info) {
    isa::SiteId site = site_of_interrupt(registers.pc, reinterpret_cast<const void*>(registers.frame));
    const bool jumped_astray =
        info.si_signo == SIGSEGV && registers.pc == reinterpret_cast<uintptr_t>(info.si_addr);
    if (site == 0 && !jumped_astray) _Unwind_Backtrace(find_kernel_frame, &site);
    return site;
}

bool overflows_stack(const Registers& registers, const siginfo_t& info) {
    constexpr uintptr_t kRedZone = 4096;
    const auto address = reinterpret_cast<uintptr_t>(info.si_addr);
    return info.si_signo == SIGSEGV && address + kRedZone >= registers.stack &&
           address < current_turn.stack_top && address + kRedZone - registers.stack < kLargestFrame;
}

std::string_view crash_cause(int signal) {
    switch (signal) {
        case SIGFPE:
            return "integer division by zero or overflow (SIGFPE)";
        case SIGABRT:
            return "it called abort or failed an assertion (SIGABRT)";
        case SIGSEGV:
            return "an access to an address that is in no buffer (SIGSEGV)";
        case SIGBUS:
            return "an access to an address that is in no buffer (SIGBUS)";
        default:
            return "a trap, or the end of a function that should return a value (SIGILL)";
    }
}

void on_crash(int signal, siginfo_t* info, void* context) {
    if (current_turn.program == nullptr) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
        return;
    }
    const Registers registers = registers_of(context);
    Guest& guest = *current_turn.program;
    std::string reason = fmt::format("the {} crashed: {}", guest.noun(), crash_cause(signal));
    if (overflows_stack(registers, *info)) {
        reason = fmt::format("the {} crashed: stack overflow", guest.noun());
    } else if (current_turn.in_simulator) {
        reason = fmt::format("internal error: aicsim crashed in an instruction ({})", strsignal(signal));
    }
    // A second fault while tracing back ends the process.
    current_turn = {};
    guest.stop(StopCause::Crash, std::move(reason), site_of_fault(registers, *info));
}

int exceeded_limit() {
    if (std::chrono::duration<double>(Clock::now() - started).count() > watched_limits.seconds())
        return kTimeLimitStatus;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const double used =
        static_cast<double>(usage.ru_utime.tv_sec) + static_cast<double>(usage.ru_utime.tv_usec) / 1e6;
    if (std::exchange(current_turn.is_lively, false) || current_turn.in_simulator ||
        current_turn.program == nullptr)
        lively_at = used;
    if (!watched_limits.timeout && used - lively_at > kLongestSpinSeconds) return kSpinStatus;
    return static_cast<uint64_t>(usage.ru_maxrss) / 1024 > watched_limits.mebibytes ? kMemoryLimitStatus : 0;
}

// A stub that leads to a hook is in the kernel's image too, but has no line.
bool is_in_kernel_function(uintptr_t pc) {
    const LoadedKernel* kernel = kernel_at(pc);
    return kernel != nullptr && kernel->file->function_at(pc - kernel->base) != nullptr;
}

void on_tick(int /*signal*/, siginfo_t* /*info*/, void* context) {
    if (limit_reached == 0) {
        reached_at = Clock::now();
        limit_reached = exceeded_limit();
        return;
    }
    const Registers registers = registers_of(context);
    // Kernel code holds no lock of ours, so it can be left at any point.
    if (current_turn.program != nullptr && !current_turn.in_simulator &&
        is_in_kernel_function(registers.pc)) {
        stop_at_limit(site_of_interrupt(registers.pc, reinterpret_cast<const void*>(registers.frame)));
    }
    if (Clock::now() - reached_at > kGrace) _exit(limit_reached);
}

// A handler may never return, so it must not leave its signal blocked.
void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    sigaction(signal, &action, nullptr);
}

// The ticks must reach the thread that runs the kernel, and leave a host program's own alarm alone.
void start_ticking() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kTickSignal;
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a timer");
    owner_of_timer = getpid();
    const itimerspec period{kTick, kTick};
    timer_settime(timer, 0, &period, nullptr);
}

}  // namespace

volatile std::sig_atomic_t limit_reached = 0;

void catch_crashes() {
    static std::array<std::byte, kHandlerStackBytes> handler_stack;
    const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
    sigaltstack(&stack, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) handle(signal, on_crash);
}

void start_watchdog(const Limits& limits) {
    stop_watchdog();
    watched_limits = limits;
    started = Clock::now();
    handle(kTickSignal, on_tick);
    start_ticking();
}

void stop_watchdog() {
    if (std::exchange(owner_of_timer, 0) == getpid()) timer_delete(timer);
    limit_reached = 0;
}

Obstacle limit_obstacle(int status, const Limits& limits, std::string_view noun) {
    if (status == kSpinStatus) {
        return {.reason = fmt::format(
                    "the {} spins: it ran into a time limit of {:g} s without one instruction (--timeout)",
                    noun, kLongestSpinSeconds),
                .cause = StopCause::Spin};
    }
    if (status == kMemoryLimitStatus) {
        return {.reason =
                    fmt::format("memory limit: the run took over {} MiB (--memory-limit)", limits.mebibytes),
                .cause = StopCause::MemoryLimit};
    }
    return {.reason = fmt::format("time limit: the {} was still running after {:g} s (--timeout)", noun,
                                  limits.seconds()),
            .cause = StopCause::TimeLimit};
}

void stop_at_limit(isa::SiteId site) {
    current_turn.in_simulator = true;
    Obstacle obstacle = limit_obstacle(limit_reached, watched_limits, current_turn.program->noun());
    current_turn.program->stop(obstacle.cause, std::move(obstacle.reason), site);
    std::abort();
}

void fail_outside_launch(const char* instruction) {
    fmt::print(stderr, "aicsim: `{}` was called outside a launch, from host code or a static's initialiser\n",
               instruction);
    std::fflush(nullptr);
    _exit(2);
}

}  // namespace aicsim::sim
