#include "sim/launch/worker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <system_error>

#include "sim/compile/request.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/result_json.hpp"

namespace aicsim::sim {
namespace {

// The worker leads a process group, which takes in any compiler that it starts.
void die_with(pid_t parent) {
    setpgid(0, 0);
    std::signal(SIGHUP, [](int /*signal*/) { kill(0, SIGKILL); });
    // Outside the terminal's foreground group, a kernel's printf could otherwise stop the worker.
    std::signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (getppid() != parent) _exit(1);
}

[[noreturn]] void serve(const std::function<std::string()>& job, int pipe) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    catch_crashes();
    std::string answer;
    try {
        answer = job();
    } catch (const std::exception&) {
        _exit(1);
    }
    std::fflush(nullptr);
    for (std::string_view rest = answer; !rest.empty();) {
        const ssize_t written = write(pipe, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) _exit(1);
        rest.remove_prefix(std::max<ssize_t>(written, 0));
    }
    _exit(0);
}

Obstacle cause_of_death(int status, const Limits& limits) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return {.reason = "the run was killed, perhaps for lack of memory", .cause = StopCause::HostTrouble};
    const int code = WEXITSTATUS(status);
    if (WIFEXITED(status) && code >= kSpinStatus && code <= kMemoryLimitStatus)
        return limit_obstacle(code, limits);
    return {.reason = WIFSIGNALED(status)
                          ? fmt::format("the kernel crashed: {}", strsignal(WTERMSIG(status)))
                          : fmt::format("the kernel crashed: it ended its process with status {}", code),
            .cause = StopCause::Crash};
}

}  // namespace

std::vector<size_t> wait_for_news(const std::map<size_t, Worker>& workers) {
    std::vector<pollfd> pipes;
    pipes.reserve(workers.size());
    for (const auto& [assignment, worker] : workers) pipes.push_back({worker.descriptor(), POLLIN, 0});
    if (poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR) {
        throw std::system_error(errno, std::generic_category(), "cannot wait for the workers");
    }
    std::vector<size_t> ready;
    auto pipe = pipes.begin();
    for (const auto& [assignment, worker] : workers) {
        if ((pipe++)->revents != 0) ready.push_back(assignment);
    }
    return ready;
}

std::vector<KernelResult> attempt(const Worker::Job& job, KernelResult blank) {
    try {
        return job();
    } catch (const CompileError& error) {
        blank.obstacle = error.obstacle;
    } catch (const std::bad_alloc&) {
        blank.obstacle = {.reason = "memory limit: the host has no more memory",
                          .cause = StopCause::MemoryLimit};
    } catch (const std::system_error& error) {
        blank.obstacle = {.reason = error.what(), .cause = StopCause::HostTrouble};
    } catch (const std::exception& error) {
        blank.obstacle = {.reason = error.what(), .cause = models::cause_of(error, StopCause::Other)};
    }
    return {std::move(blank)};
}

Worker::Worker(const Job& job, KernelResult blank, const Limits& limits)
    : Worker(
          [&] {
              const Report report{attempt(job, blank)};
              stop_watchdog();
              return to_json(report);
          },
          limits) {
    blank_ = std::move(blank);
}

Worker::Worker(const std::function<std::string()>& job, const Limits& limits) : limits_(limits) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    std::fflush(nullptr);
    // An ignored SIGCHLD is inherited, and would discard the worker's status.
    std::signal(SIGCHLD, SIG_DFL);
    const pid_t parent = getpid();
    process_ = fork();
    const int error = errno;
    if (process_ == 0) {
        close(ends[0]);
        die_with(parent);
        serve(job, ends[1]);
    }
    close(ends[1]);
    pipe_ = ends[0];
    if (process_ < 0) {
        close(pipe_);
        throw std::system_error(error, std::generic_category(), "cannot start a process");
    }
    setpgid(process_, process_);
}

Worker::~Worker() {
    if (process_ > 0) {
        kill(-process_, SIGKILL);
        reap();
    }
    close(pipe_);
}

bool Worker::receive() {
    std::array<char, 1 << 16> bytes;
    const ssize_t count = read(pipe_, bytes.data(), bytes.size());
    if (count > 0) answer_.append(bytes.data(), count);
    return count > 0 || (count < 0 && errno == EINTR);
}

// Until the worker is reaped its id cannot be reused, so the group that is killed is surely its own.
int Worker::reap() {
    siginfo_t ended{};
    while (waitid(P_PID, process_, &ended, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    kill(-process_, SIGKILL);
    int status = 0;
    waitpid(process_, &status, 0);
    process_ = 0;
    return status;
}

std::string Worker::finish_with_text() {
    while (receive()) {
    }
    return reap() == 0 ? std::move(answer_) : "";
}

std::vector<KernelResult> Worker::finish() {
    while (receive()) {
    }
    const int status = reap();
    if (status == 0 && !answer_.empty()) return report_from_json(answer_).kernels;
    blank_.obstacle = cause_of_death(status, limits_);
    return {blank_};
}

}  // namespace aicsim::sim
