// aicsim completion: a shell's completion script, from the definitions of the commands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text/words.hpp"
#include "tools/aicsim/outline.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kCompletionExamples = R"(Examples:
  source <(aicsim completion bash)
  aicsim completion zsh >_aicsim    # in a folder of $fpath)";

// Where it offers nothing, `-o default` completes file names.
constexpr const char* kBashScript = R"(_aicsim() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words='{}--help --version'
    else
        case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $current" in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _aicsim aicsim
)";

constexpr const char* kZshScript = R"(#compdef aicsim
if ((CURRENT == 2)); then
    local -a commands=(
{}    )
    _describe command commands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

// What a positional argument may be, if it is not a file.
std::string operands_of(const CommandOutline& command) {
    std::string words = fmt::to_string(fmt::join(command.topics, " "));
    for (const OptionOutline& option : command.options)
        words += option.is_positional() ? option.choices() : "";
    return words;
}

std::string bash_script() {
    std::string commands, cases;
    const auto add_case = [&](const std::string& pattern, const std::string& words) {
        cases += fmt::format("        {}) words='{}' ;;\n", pattern, words);
    };
    for (const CommandOutline& command : outline_commands()) {
        const std::string& name = command.info.name;
        commands += name + ' ';
        std::string names;
        for (const OptionOutline& option : command.options) {
            if (option.is_positional()) continue;
            for (const std::string& spelling : option.names) {
                names += spelling + ' ';
                if (!option.placeholder.empty())
                    add_case(fmt::format("'{} {} '*", name, spelling), option.choices());
            }
        }
        add_case(fmt::format("'{} '*' -'*", name), names + "--help");
        add_case(fmt::format("'{} '*", name), operands_of(command));
    }
    return fmt::format(fmt::runtime(kBashScript), commands, cases);
}

std::string for_zsh(std::string text) {
    for (const std::string special : {"[", "]", ":"}) sim::replace_all(text, special, "\\" + special);
    sim::replace_all(text, "'", "'\\''");
    return text;
}

std::string zsh_action(const std::string& choices) {
    return choices.empty() ? "_files" : '(' + choices + ')';
}

std::string zsh_arguments(const CommandOutline& command) {
    std::string arguments;
    for (const OptionOutline& option : command.options) {
        if (option.is_positional()) continue;
        const std::string value = option.placeholder.empty() ? ""
                                                             : fmt::format(":{}:{}", option.placeholder,
                                                                           zsh_action(option.choices()));
        for (const std::string& spelling : option.names) {
            arguments +=
                fmt::format("        '{}{}[{}]{}' \\\n", option.count == Options::Count::Any ? "*" : "",
                            spelling, for_zsh(option.help), value);
        }
    }
    return arguments + fmt::format("        --help '*: :{}'", zsh_action(operands_of(command)));
}

std::string zsh_script() {
    std::string commands, cases;
    for (const CommandOutline& command : outline_commands()) {
        commands += fmt::format("        '{}:{}'\n", command.info.name, for_zsh(command.info.summary));
        cases +=
            fmt::format("{})\n    _arguments \\\n{}\n    ;;\n", command.info.name, zsh_arguments(command));
    }
    return fmt::format(fmt::runtime(kZshScript), commands, cases);
}

class Completion : public Command {
public:
    void describe(Options& options) override {
        options.text("SHELL", "bash|zsh", "The shell", shell_, Options::Count::One);
    }

    int execute() override {
        if (shell_ != "bash" && shell_ != "zsh")
            throw std::runtime_error(fmt::format("`{}` is neither bash nor zsh", shell_));
        fmt::print("{}", shell_ == "bash" ? bash_script() : zsh_script());
        return 0;
    }

private:
    std::string shell_;
};

const CommandRegistration kRegistered{
    {"completion", "Print a shell's completion script", kCompletionExamples, make_command<Completion>}};

}  // namespace
}  // namespace aicsim::tools
