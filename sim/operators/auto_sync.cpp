#include "sim/operators/auto_sync.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "sim/compile/files.hpp"
#include "sim/compile/repository.hpp"
#include "sim/operators/operator_files.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

struct CmakeCommand {
    std::string name;
    Words arguments;

    // The words after a keyword, up to the next one.
    [[nodiscard]] Words values_of(std::string_view keyword) const {
        const auto is_keyword = [](const std::string& word) {
            return word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos;
        };
        auto first = std::ranges::find(arguments, keyword);
        if (first != arguments.end()) ++first;
        return {first, std::find_if(first, arguments.end(), is_keyword)};
    }
};

std::vector<CmakeCommand> commands_in(const std::string& text) {
    std::string code;
    for (const std::string& line : split(text, "\n")) code += line.substr(0, line.find('#')) + ' ';
    std::vector<CmakeCommand> commands;
    for (size_t start = 0, open = 0; (open = code.find('(', start)) != std::string::npos;) {
        size_t close = open + 1;
        for (int depth = 1; close < code.size() && depth > 0; ++close)
            depth += code[close] == '(' ? 1 : code[close] == ')' ? -1 : 0;
        commands.push_back({plain_operator_name(code.substr(start, open - start)),
                            split(code.substr(open, close - open), " \t\r()\";>")});
        std::erase_if(commands.back().name, [](unsigned char c) { return std::isspace(c) != 0; });
        start = close;
    }
    return commands;
}

bool is_a2a3(const std::string& word) {
    const std::string chip = plain_operator_name(word);
    return chip.starts_with("ascend910b") || chip.starts_with("ascend91093");
}

bool names_only_other_chips(const Words& words) {
    const auto is_chip = [](const std::string& word) {
        const std::string chip = plain_operator_name(word);
        return chip.starts_with("kirin") || (chip.starts_with("ascend") && chip.size() > 6 &&
                                             std::isdigit(static_cast<unsigned char>(chip[6])) != 0);
    };
    return std::ranges::any_of(words, is_chip) && std::ranges::none_of(words, is_a2a3);
}

bool is_for(const CmakeCommand& command, const fs::path& kernel) {
    const auto names_it = [&](const std::string& word) {
        return plain_operator_name(fs::path(word).stem().native()) ==
               plain_operator_name(kernel.stem().native());
    };
    for (const char* keyword : {"OP_NAME", "KERNEL_SRC"}) {
        const Words names = command.values_of(keyword);
        if (!names.empty() && names.front().find('$') == std::string::npos &&
            std::ranges::none_of(names, names_it))
            return false;
    }
    return !names_only_other_chips(command.arguments);
}

void add_settings_in(const CmakeCommand& command, std::set<bool>& said) {
    const auto is_on = [](std::string_view word) {
        return !is_one_of(plain_operator_name(word), {"off", "false"});
    };
    for (size_t i = 0; i < command.arguments.size(); ++i) {
        const std::string& word = command.arguments[i];
        if (word.find("--cce-auto-sync-") != std::string::npos) continue;
        if (word.find("--cce-auto-sync") != std::string::npos)
            said.insert(is_on(word.substr(word.rfind('=') + 1)));
        if (word == "AUTO_SYNC" && i + 1 < command.arguments.size())
            said.insert(is_on(command.arguments[i + 1]));
    }
}

// Empty unless all that applies to the kernel agrees.
std::optional<bool> setting_in_cmake(const std::string& text, const fs::path& kernel) {
    struct Branch {
        bool is_for_others, was_ours;
    };
    std::vector<Branch> branches;
    std::set<bool> said;
    for (const CmakeCommand& command : commands_in(text)) {
        const bool is_negated = std::ranges::count(command.arguments, "NOT") > 0;
        const bool is_ours = !is_negated && std::ranges::any_of(command.arguments, is_a2a3);
        const Branch branch{!is_negated && names_only_other_chips(command.arguments), is_ours};
        if (command.name == "if") {
            branches.push_back(branch);
        } else if (!branches.empty() && is_one_of(command.name, {"elseif", "else"})) {
            branches.back() = {branches.back().was_ours || branch.is_for_others,
                               branches.back().was_ours || is_ours};
        } else if (!branches.empty() && command.name == "endif") {
            branches.pop_back();
        } else if (std::ranges::none_of(branches, &Branch::is_for_others) && is_for(command, kernel)) {
            add_settings_in(command, said);
        }
    }
    return said.size() == 1 ? std::optional(*said.begin()) : std::nullopt;
}

// A list of operators, each with one setting or one for each chip.
std::optional<bool> setting_in_table(const std::string& text, const fs::path& kernel) {
    const auto table = nlohmann::json::parse(text, nullptr, false, true);
    for (const nlohmann::json& entry : table.is_array() ? table : nlohmann::json::array()) {
        const auto field = [&](const char* key) {
            return entry.is_object() ? entry.value(key, nlohmann::json()) : nlohmann::json();
        };
        if (!field("name").is_string() ||
            plain_operator_name(field("name").get<std::string>()) !=
                plain_operator_name(kernel.stem().native()) ||
            names_only_other_chips(split(field("compute_units").dump(), "[\",]")))
            continue;
        const nlohmann::json setting = field("auto_sync").is_object()
                                           ? field("auto_sync").value("ascend910b", nlohmann::json())
                                           : field("auto_sync");
        if (setting.is_boolean()) return setting.get<bool>();
    }
    return std::nullopt;
}

}  // namespace

// The nearest file that speaks of it decides.
void read_auto_sync(Settings& settings) {
    const fs::path kernel = fs::absolute(settings.file).lexically_normal();
    const fs::path root = repository_of(kernel);
    const auto ask = [&](const fs::path& file, auto setting_in) {
        const std::string text = settings.auto_sync ? "" : read_file(file).value_or("");
        if (plain_operator_name(text).find("sync") == std::string::npos) return;
        settings.auto_sync = setting_in(text, kernel);
        if (settings.auto_sync)
            settings.auto_sync_reason = file.lexically_relative(root).string() + " says so";
    };
    for (fs::path folder = kernel.parent_path(); lies_under(folder, root) && folder.has_relative_path();
         folder = folder.parent_path()) {
        ask(folder / "scripts/kernel/binary_config/ascendc_config.json", setting_in_table);
        ask(folder / "CMakeLists.txt", setting_in_cmake);
        if (folder.filename() == "op_kernel")
            ask(folder.parent_path() / "op_host/CMakeLists.txt", setting_in_cmake);
    }
}

}  // namespace aicsim::sim
