// A subcommand. Each is one file that registers itself:
//
//     const CommandRegistration kRegistered{{"explain", "Say what a rule means", kExamples,
//     make_command<Explain>}};
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace aicsim::tools {

// Keeps the parser's heavy header out of the subcommands.
class Options {
public:
    // Takes each value in turn. It may throw std::runtime_error with what is wrong.
    using Reader = std::function<void(const std::string&)>;
    enum class Count { Optional, One, Any, AtLeastOne };

    virtual ~Options() = default;

    // A name without dashes is that of a positional argument.
    virtual void add(const std::string& name, const std::string& placeholder, const std::string& help,
                     Count count, Reader reader) = 0;
    virtual void flag(const std::string& name, const std::string& help, bool& value) = 0;

    // All the words from the first that is no option of ours.
    virtual void rest(const std::string& name, const std::string& placeholder, const std::string& help,
                      std::vector<std::string>& values) {
        list(name, placeholder, help, values, Count::AtLeastOne);
    }

    void text(const std::string& name, const std::string& placeholder, const std::string& help,
              std::string& value, Count count = Count::Optional);
    void list(const std::string& name, const std::string& placeholder, const std::string& help,
              std::vector<std::string>& values, Count count = Count::Any);
};

class Command {
public:
    virtual ~Command() = default;

    virtual void describe(Options& /*options*/) {}
    // What a shell should offer for a positional argument, in place of files.
    [[nodiscard]] virtual std::vector<std::string> topics() const { return {}; }
    // Returns the exit status. What it throws is printed, and the status is then 2.
    virtual int execute() = 0;

    std::vector<std::string> words;  // all that follows the subcommand's name
};

struct CommandInfo {
    std::string name;
    std::string summary;
    std::string examples;
    std::unique_ptr<Command> (*make)();
    bool parses_own_words = false;
};

template <class Kind>
std::unique_ptr<Command> make_command() {
    return std::make_unique<Kind>();
}

struct CommandRegistration {
    explicit CommandRegistration(CommandInfo info);
};

// In order of name.
const std::vector<CommandInfo>& all_commands();

}  // namespace aicsim::tools
