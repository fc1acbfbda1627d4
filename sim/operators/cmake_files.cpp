#include "sim/operators/cmake_files.hpp"

#include <algorithm>
#include <map>

#include "sim/text/plain_letters.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

// A file that doubles a list on each line would otherwise fill the memory.
constexpr size_t kLongestValue = 1 << 20;

std::vector<CmakeCommand> commands_in(const std::string& text) {
    std::string code;
    for (const std::string& line : split(text, "\n")) code += line.substr(0, line.find('#')) + ' ';
    std::vector<CmakeCommand> commands;
    for (size_t start = 0, open = 0; (open = code.find('(', start)) != std::string::npos;) {
        size_t close = open + 1;
        for (int depth = 1; close < code.size() && depth > 0; ++close)
            depth += code[close] == '(' ? 1 : code[close] == ')' ? -1 : 0;
        const Words before = split(code.substr(start, open - start), " \t\r\xef\xbb\xbf");
        commands.push_back({before.empty() ? "" : plain_letters(before.back()),
                            split(code.substr(open, close - open), " \t\r()\";>")});
        start = close;
    }
    return commands;
}

// The words after a keyword, up to the next one.
Words values_of(const Words& arguments, std::string_view keyword) {
    const auto is_keyword = [](const std::string& word) {
        return word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos;
    };
    auto first = std::ranges::find(arguments, keyword);
    if (first != arguments.end()) ++first;
    return {first, std::find_if(first, arguments.end(), is_keyword)};
}

bool is_a2a3(const std::string& word) {
    const std::string chip = plain_letters(word);
    return chip.starts_with("ascend910b") || chip.starts_with("ascend91093") || chip == "dav-2201";
}

class CmakeReader {
public:
    explicit CmakeReader(fs::path kernel) : kernel_(std::move(kernel)) {}

    std::vector<CmakeCommand> read(const std::string& text) {
        std::vector<CmakeCommand> commands;
        for (CmakeCommand command : commands_in(text)) {
            command.arguments = expanded(command.arguments);
            follow_branches(command);
            if (command.arguments.empty() || std::ranges::any_of(branches_, &Branch::is_for_others)) continue;
            command.is_certain = std::ranges::all_of(branches_, &Branch::is_ours);
            note_names(command);
            if (applies(command)) commands.push_back(std::move(command));
        }
        return commands;
    }

private:
    struct Branch {
        bool is_for_others, is_ours, was_ours;
    };

    [[nodiscard]] Words expanded(const Words& arguments) const {
        Words all;
        for (std::string word : arguments) {
            for (size_t at = 0;
                 word.size() < kLongestValue && (at = word.find("${", at)) != std::string::npos; ++at) {
                const size_t length = word.find('}', at) - at + 1;
                if (const auto known = variables_.find(word.substr(at + 2, length - 3));
                    known != variables_.end()) {
                    word.replace(at, length, known->second);
                    at += known->second.size() - 1;
                }
            }
            append(all, split(word, ";"));
        }
        return all;
    }

    void follow_branches(const CmakeCommand& command) {
        const bool is_negated = std::ranges::count(command.arguments, "NOT") > 0;
        const bool is_ours = !is_negated && std::ranges::any_of(command.arguments, is_a2a3);
        const bool is_for_others = !is_negated && names_only_other_chips(command.arguments);
        if (command.name == "if") branches_.push_back({is_for_others, is_ours, is_ours});
        if (branches_.empty()) return;
        Branch& last = branches_.back();
        if (is_one_of(command.name, {"elseif", "else"}))
            last = {last.was_ours || is_for_others, is_ours, last.was_ours || is_ours};
        if (command.name == "endif") branches_.pop_back();
    }

    // Of the values that a variable may get under conditions, the first is taken for its default.
    void note_names(const CmakeCommand& command) {
        const Words& words = command.arguments;
        const auto joined = [&](std::ptrdiff_t first) {
            std::string value;
            for (auto at = words.begin() + first;
                 at < words.end() && *at != "CACHE" && value.size() < kLongestValue; ++at)
                value += (value.empty() ? "" : ";") + *at;
            return value;
        };
        if (command.name == "set" && (command.is_certain || !variables_.contains(words[0])))
            variables_[words[0]] = joined(1);
        if (command.name == "list" && words[0] == "APPEND" && words.size() > 2)
            variables_[words[1]] += ';' + joined(2);
        if (command.name == "file" && words[0].starts_with("GLOB") && words.size() > 2)
            variables_[words[1]] = joined(2);
        if (is_one_of(command.name, {"addexecutable", "addlibrary", "ascendclibrary", "targetsources"}))
            builds_kernel_[words[0]] |= std::ranges::any_of(words, [&](const std::string& word) {
                const std::string file = fs::path(word).filename();
                return file == kernel_.filename() || file.find_first_of("$*") != std::string::npos;
            });
    }

    [[nodiscard]] bool applies(const CmakeCommand& command) const {
        if (const auto target = builds_kernel_.find(command.arguments[0]);
            target != builds_kernel_.end() && !target->second)
            return false;
        const auto names_it = [&](const std::string& word) {
            return plain_letters(fs::path(word).stem().native()) == plain_letters(kernel_.stem().native());
        };
        for (const char* keyword : {"OP_NAME", "KERNEL_SRC"}) {
            const Words names = values_of(command.arguments, keyword);
            if (!names.empty() && names.front().find('$') == std::string::npos &&
                std::ranges::none_of(names, names_it))
                return false;
        }
        return !names_only_other_chips(command.arguments);
    }

    fs::path kernel_;
    std::vector<Branch> branches_;
    std::map<std::string, std::string> variables_;
    std::map<std::string, bool> builds_kernel_;  // by target
};

}  // namespace

std::vector<CmakeCommand> cmake_commands_for(const std::string& text, const fs::path& kernel) {
    return CmakeReader(kernel).read(text);
}

bool names_only_other_chips(const Words& words) {
    const auto is_chip = [](const std::string& word) {
        const std::string chip = plain_letters(word);
        return chip.starts_with("kirin") || chip.starts_with("dav-") ||
               (chip.starts_with("ascend") && chip.size() > 6 &&
                std::isdigit(static_cast<unsigned char>(chip[6])) != 0);
    };
    return std::ranges::any_of(words, is_chip) && std::ranges::none_of(words, is_a2a3);
}

}  // namespace aicsim::sim
