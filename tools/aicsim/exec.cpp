// aicsim exec: a command of the user's, with stand-ins for the toolkit and one report on all its launches.
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "sim/compile/ascend_c_library.hpp"
#include "tools/aicsim/shared_options.hpp"
#include "tools/gather/gathering.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kExecExamples =
    R"(Options go before COMMAND. The exit status is COMMAND's if that is not 0, and else the verdict's.

Examples:
  aicsim exec python run_add.py
  aicsim exec --record aicsim.json --sarif aicsim.sarif pytest tests
  aicsim exec sh -c 'cmake -B build && cmake --build build && build/app')";

constexpr int kKilledBySignal = 128;

volatile std::sig_atomic_t command_process = 0;

// The terminal sends an interrupt to the command as well. Either way, what it has launched is still reported.
void outlive_command() {
    struct sigaction action {};
    action.sa_handler = [](int signal) {
        if (signal != SIGINT && command_process > 0) kill(command_process, signal);
    };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
    std::signal(SIGCHLD, SIG_DFL);
}

int run_to_end(std::vector<std::string> command) {
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    outlive_command();
    pid_t process = 0;
    if (const int error = posix_spawnp(&process, words[0], nullptr, nullptr, words.data(), environ))
        throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
    command_process = process;
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    command_process = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : kKilledBySignal + WTERMSIG(status);
}

class Exec : public Command {
public:
    void describe(Options& options) override {
        options.rest("command", "COMMAND...", "The program to run, with its arguments", command_);
        add_schedule_options(options, inspection_);
        add_ascend_c_options(options, settings_);
        add_record_option(options, record_);
        add_report_options(options, publication_);
    }

    int execute() override {
        if (command_.empty()) throw std::runtime_error("no command was given\nSee `aicsim exec --help`.");
        if (!settings_.ascend_c.empty())
            setenv(sim::kAscendCVariable, sim::AscendCLibrary::find(settings_.ascend_c)->folder().c_str(), 1);
        if (settings_.auto_sync) setenv(sim::kAutoSyncVariable, *settings_.auto_sync ? "on" : "off", 1);
        const gather::Gathering gathering(publication_, record_);
        traces::reserve_standard_output(publication_);
        for (const auto& [name, value] : gathering.environment()) setenv(name.c_str(), value.c_str(), 1);
        pass_on_inspection();
        const int status = run_to_end(command_);
        const gather::Summary summary = gathering.finish(traces::TextStyle::for_descriptor(STDERR_FILENO));
        fmt::print(stderr, "{}", summary.text);
        return status != 0 ? status : summary.status;
    }

private:
    void pass_on_inspection() const {
        const char* given = std::getenv("AICSIM_OPTIONS");
        std::string text = given != nullptr ? given : "";
        if (!inspection_.schedule.empty()) text += " --schedule " + inspection_.schedule;
        if (inspection_.traps_nan) text += " --trap nan";
        setenv("AICSIM_OPTIONS", text.c_str(), 1);
    }

    std::vector<std::string> command_;
    sim::Settings settings_;
    sim::Inspection inspection_;
    std::string record_;
    traces::Publication publication_;
};

const CommandRegistration kRegistered{
    {"exec", "Run a test suite or a script, and judge every kernel that it launches", kExecExamples,
     make_command<Exec>}};

}  // namespace
}  // namespace aicsim::tools
