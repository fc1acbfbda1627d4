// Parses the command line and hands over to a subcommand.
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "tools/aicsim/outline.hpp"
#include "traces/publish.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kFooter = R"(Examples:
  aicsim run add.cpp --arg n=4096    One launch: findings, then time per pipe
  aicsim check kernels/              Every kernel in a folder, over many launches
  aicsim exec pytest tests/          Your own tests, with every launch judged
  aicsim run --help                  The options of a command

Exit status: )";

class CliOptions : public Options {
public:
    explicit CliOptions(CLI::App& app) : app_(app) {}

    void add(const std::string& name, const std::string& placeholder, const std::string& help, Count count,
             Reader reader) override {
        const auto read_all = [name, reader = std::move(reader)](const CLI::results_t& values) {
            try {
                for (const std::string& value : values) reader(value);
            } catch (const std::runtime_error& error) {
                throw CLI::ValidationError(name, error.what());
            }
            return true;
        };
        CLI::Option* option = app_.add_option(name, CLI::callback_t(read_all), help)->type_name(placeholder);
        const bool repeats = count == Count::Any || count == Count::AtLeastOne;
        if (repeats && option->get_positional()) option->expected(1, -1)->allow_extra_args();
        option->multi_option_policy(repeats ? CLI::MultiOptionPolicy::TakeAll
                                            : CLI::MultiOptionPolicy::TakeLast);
        option->required(count == Count::One || count == Count::AtLeastOne);
    }

    void flag(const std::string& name, const std::string& help, bool& value) override {
        app_.add_flag_function(
            name, [&value](int64_t times) { value = times > 0; }, help);
    }

    void rest(const std::string& name, const std::string& placeholder, const std::string& help,
              std::vector<std::string>& values) override {
        app_.add_option(name, help)->type_name(placeholder);
        rest_ = &values;
    }

    // Hands over the words that `rest` asked for, which the parser must not see, and counts them.
    int take_rest(const std::vector<std::string>& words) {
        if (rest_ == nullptr) return 0;
        auto word = words.begin();
        while (word != words.end() && word->starts_with('-') && *word != "--") {
            const CLI::Option* option = app_.get_option_no_throw(*word++);
            if (option != nullptr && option->get_expected_min() > 0 && word != words.end()) ++word;
        }
        rest_->assign(word != words.end() && *word == "--" ? word + 1 : word, words.end());
        return static_cast<int>(words.end() - word);
    }

private:
    CLI::App& app_;
    std::vector<std::string>* rest_ = nullptr;
};

int dispatch(int argc, char** argv) {
    CLI::App app(kAbout, "aicsim");
    app.set_version_flag("--version", "aicsim " AICSIM_VERSION);
    app.require_subcommand(0, 1)->footer(std::string(kFooter) + kExitStatuses);
    // The stand-in for the toolkit has links to this program under the device compiler's names.
    const std::string_view called = program_invocation_short_name;
    const bool is_compiler = called == "bisheng" || called == "ccec";
    const std::string first = is_compiler ? "c++" : argc > 1 ? argv[1] : "";
    std::unique_ptr<Command> command;
    for (const CommandInfo& info : all_commands()) {
        CLI::App* subcommand =
            app.add_subcommand("command", info.summary)->name(info.name)->footer(info.examples);
        if (info.name != first) continue;
        command = info.make();
        command->words.assign(argv + (is_compiler ? 1 : 2), argv + argc);
        if (info.parses_own_words) return command->execute();
        CliOptions options(*subcommand);
        command->describe(options);
        argc -= options.take_rest(command->words);
    }
    if (!command && !first.empty() && !first.starts_with('-')) {
        throw std::runtime_error("unknown command `" + first + "`; see `aicsim --help`");
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw std::runtime_error(std::string(error.what()) + "\nSee `aicsim " + (command ? first + " " : "") +
                                 "--help`.");
    }
    if (command) return command->execute();
    std::fputs(app.help().c_str(), stderr);
    return traces::kCannotJudge;
}

}  // namespace
}  // namespace aicsim::tools

int main(int argc, char** argv) {
    // Workers are short-lived, so memory that they free is better reused than faulted in again.
    constexpr int kKeptBytes = 16 << 20;
    mallopt(M_MMAP_THRESHOLD, kKeptBytes);
    mallopt(M_TRIM_THRESHOLD, kKeptBytes);
    // Past `ulimit -f`, a write then fails like one to a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        const int status = aicsim::tools::dispatch(argc, argv);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
        std::fputs("aicsim: cannot write all of the standard output\n", stderr);
        return status != 0 ? status : aicsim::traces::kCannotJudge;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "aicsim: %s\n", error.what());
        return aicsim::traces::kCannotJudge;
    }
}
