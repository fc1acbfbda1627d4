#include "sim/operators/build_settings.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "sim/compile/files.hpp"
#include "sim/compile/repository.hpp"
#include "sim/operators/cmake_files.hpp"
#include "sim/text/plain_letters.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

void add_settings_in(const CmakeCommand& command, std::set<bool>& said) {
    const auto is_on = [](std::string_view word) {
        return !is_one_of(plain_letters(word), {"off", "false"});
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
    std::set<bool> said;
    for (const CmakeCommand& command : cmake_commands_for(text, kernel)) add_settings_in(command, said);
    return said.size() == 1 ? std::optional(*said.begin()) : std::nullopt;
}

// A list of operators, each with one setting or one for each chip.
std::optional<bool> setting_in_table(const std::string& text, const fs::path& kernel) {
    const auto table = nlohmann::json::parse(text, nullptr, false, true);
    if (!table.is_array())
        throw std::runtime_error(
            "ascendc_config.json is no list in valid JSON, so it cannot say whether auto-sync is on; "
            "mend it, or give --auto-sync on|off");
    for (const nlohmann::json& entry : table) {
        const auto field = [&](const char* key) {
            return entry.is_object() ? entry.value(key, nlohmann::json()) : nlohmann::json();
        };
        if (!field("name").is_string() ||
            plain_letters(field("name").get<std::string>()) != plain_letters(kernel.stem().native()) ||
            names_only_other_chips(split(field("compute_units").dump(), "[\",]")))
            continue;
        const nlohmann::json setting = field("auto_sync").is_object()
                                           ? field("auto_sync").value("ascend910b", nlohmann::json())
                                           : field("auto_sync");
        if (setting.is_boolean()) return setting.get<bool>();
    }
    return std::nullopt;
}

// What the command line or a launch file defines goes first.
void add_definitions(const CmakeCommand& command, Words& defines) {
    if (!command.name.ends_with("definitions")) return;
    for (size_t i = command.name.starts_with("add") ? 0 : 1; i < command.arguments.size(); ++i) {
        const std::string define =
            command.arguments[i].substr(command.arguments[i].starts_with("-D") ? 2 : 0);
        const auto name_of = [](const std::string& one) { return one.substr(0, one.find('=')); };
        if (command.is_certain && define.find_first_of("$<") == std::string::npos &&
            !define.starts_with('-') && !is_one_of(define, {"PRIVATE", "PUBLIC", "INTERFACE"}) &&
            std::ranges::count(defines, name_of(define), name_of) == 0)
            defines.push_back(define);
    }
}

void refuse_other_chip(const CmakeCommand& command, Settings& settings) {
    constexpr std::string_view kOption = "--npu-arch=";
    for (const std::string& word : command.arguments) {
        const size_t at = word.find(kOption);
        const std::string chip = at == std::string::npos ? "" : word.substr(at + kOption.size());
        if (command.is_certain && settings.is_arch_assumed && names_only_other_chips({chip}))
            settings.refusal =
                "unsupported: CMakeLists.txt builds it for " + chip +
                ", and Ascend C is modelled only on a2a3; give --arch a2a3 if it is meant for both";
    }
}

}  // namespace

// The nearest file that speaks of it decides.
void read_build_settings(Settings& settings) {
    const fs::path kernel = fs::absolute(settings.file).lexically_normal();
    const fs::path root = repository_of(kernel);
    const auto ask_text = [&](const fs::path& file, const std::string& text, auto setting_in) {
        if (settings.auto_sync || plain_letters(text).find("sync") == std::string::npos) return;
        settings.auto_sync = setting_in(text, kernel);
        if (settings.auto_sync)
            settings.auto_sync_reason = file.lexically_relative(root).string() + " says so";
    };
    const auto ask = [&](const fs::path& file, auto setting_in) {
        if (!settings.auto_sync) ask_text(file, read_file(file).value_or(""), setting_in);
    };
    for (fs::path folder = kernel.parent_path(); lies_under(folder, root) && folder.has_relative_path();
         folder = folder.parent_path()) {
        ask(folder / "scripts/kernel/binary_config/ascendc_config.json", setting_in_table);
        const fs::path cmake = folder / "CMakeLists.txt";
        const std::string text = read_file(cmake).value_or("");
        ask_text(cmake, text, setting_in_cmake);
        if (text.find(kernel.filename()) != std::string::npos) {
            for (const CmakeCommand& command : cmake_commands_for(text, kernel)) {
                add_definitions(command, settings.defines);
                refuse_other_chip(command, settings);
            }
        }
        if (folder.filename() == "op_kernel")
            ask(folder.parent_path() / "op_host/CMakeLists.txt", setting_in_cmake);
    }
}

}  // namespace aicsim::sim
