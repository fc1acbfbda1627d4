#include "sim/compile/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>

#include "sim/compile/files.hpp"
#include "sim/compile/request.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kLongestOutput = 1 << 20;
// A few lines of macros or templates can expand without end.
constexpr rlim_t kMostCompilerSeconds = 600;
constexpr rlim_t kMostCompilerBytes = rlim_t{8} << 30U;

std::vector<char*> pointers_to(const Words& words) {
    std::vector<char*> pointers;
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

Words plain_environment() {
    Words variables{"LC_ALL=C", "AICSIM_CHILD=1"};
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!std::string_view(*variable).starts_with("LC_ALL=")) variables.emplace_back(*variable);
    }
    return variables;
}

void lower_limit(pid_t child, decltype(RLIMIT_CPU) resource, rlim_t most) {
    rlimit limit{};
    if (prlimit(child, resource, nullptr, &limit) != 0 || limit.rlim_cur <= most) return;
    limit.rlim_cur = most;
    prlimit(child, resource, &limit, nullptr);
}

// Returns an error number.
int spawn(pid_t& child, const Words& command, const std::string& folder, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    const int error = posix_spawn(&child, command[0].c_str(), &actions, nullptr, pointers_to(command).data(),
                                  pointers_to(plain_environment()).data());
    if (error == 0) {
        lower_limit(child, RLIMIT_DATA, kMostCompilerBytes);
        lower_limit(child, RLIMIT_CPU, kMostCompilerSeconds);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

std::string drain(int descriptor) {
    std::string text;
    std::array<char, 4096> buffer{};
    for (;;) {
        const ssize_t count = read(descriptor, buffer.data(), buffer.size());
        if (count == 0 || (count < 0 && errno != EINTR)) return text;
        if (count > 0 && text.size() < kLongestOutput) text.append(buffer.data(), static_cast<size_t>(count));
    }
}

void check_started(const Words& command, int error) {
    if (error != 0) throw host_trouble(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
}

int wait_for(pid_t child) {
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

}  // namespace

int run_attached(const Words& command) {
    pid_t child = 0;
    check_started(command, posix_spawn(&child, command[0].c_str(), nullptr, nullptr,
                                       pointers_to(command).data(), pointers_to(plain_environment()).data()));
    const int status = wait_for(child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

ProcessResult run_process(const Words& command, const std::string& folder) {
    std::array<int, 2> ends{-1, -1};
    pid_t child = 0;
    const int error = pipe2(ends.data(), O_CLOEXEC) != 0 ? errno : spawn(child, command, folder, ends[1]);
    close(ends[1]);
    ProcessResult result{.output = drain(ends[0])};
    close(ends[0]);
    check_started(command, error);

    const int status = wait_for(child);
    result.succeeded = status == 0;
    if (WIFSIGNALED(status))
        result.output += fmt::format("error: {}: {}\n", command[0], strsignal(WTERMSIG(status)));
    return result;
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_own_child() {
    return std::getenv("AICSIM_CHILD") != nullptr;
}

std::optional<std::string> find_program(const std::string& name) {
    const char* path = std::getenv("PATH");
    const bool has_folder = name.find('/') != std::string::npos;
    for (const std::string& folder :
         has_folder ? Words{""} : split(path != nullptr ? path : "/usr/bin:/bin", ":")) {
        const std::filesystem::path program = std::filesystem::path(folder) / name;
        if (access(program.c_str(), X_OK) == 0 && is_regular_file(program))
            return std::filesystem::absolute(program);
    }
    return std::nullopt;
}

}  // namespace aicsim::sim
