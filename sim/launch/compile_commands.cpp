#include "sim/launch/compile_commands.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/json_file.hpp"
#include "sim/compile/device_flags.hpp"
#include "sim/text/tokens.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestDatabaseMib = 256;

// Empty for a build against one of pto-isa's simulators, whose macros choose other code than the device's.
std::optional<Settings> settings_in(const Words& words, const fs::path& folder) {
    Settings settings;
    DeviceFlags device;
    for (size_t at = 0; at < words.size(); ++at) {
        while (at < words.size() && device.read(words, at)) {
        }
        if (at == words.size()) break;
        const std::string& word = words[at];
        const auto value_of = [&](std::string_view option) -> std::optional<std::string> {
            if (!word.starts_with(option)) return std::nullopt;
            if (word.size() > option.size())
                return word.substr(option.size() + (word[option.size()] == '=' ? 1 : 0));
            return at + 1 < words.size() ? std::optional(words[++at]) : std::nullopt;
        };
        for (const std::string_view option : {"-I", "-isystem", "-iquote"}) {
            if (const auto path = value_of(option))
                settings.include_folders.push_back((folder / *path).lexically_normal());
        }
        const auto define = value_of("-D");
        if (!define) continue;
        if (is_one_of(define->substr(0, define->find('=')), {"__CPU_SIM", "__COSTMODEL"}))
            return std::nullopt;
        // One command is for one kind of core, but the kernel may be built for both.
        if (!define->starts_with("__DAV_")) settings.defines.push_back(*define);
    }
    settings.arch = device.arch;
    settings.chip = device.chip;
    settings.auto_sync = device.auto_sync;
    if (device.auto_sync) settings.auto_sync_reason = "compile_commands.json says so";
    append(settings.defines, device.defines);
    if (settings.arch) settings.arch_reason = "compile_commands.json says so";
    return settings;
}

}  // namespace

CompileCommands::Commands CompileCommands::read(const fs::path& path) try {
    Commands commands;
    const auto database = nlohmann::json::parse(models::read_json_text(path, kLargestDatabaseMib));
    if (!database.is_array()) throw std::runtime_error("it must hold a list of commands");
    for (const nlohmann::json& command : database) {
        const fs::path folder = path.parent_path() / command.at("directory").get<std::string>();
        const Words words = command.contains("arguments")
                                ? command.at("arguments").get<Words>()
                                : split_quoted(command.at("command").get<std::string>());
        std::error_code is_gone;
        const fs::path file = fs::canonical(folder / command.at("file").get<std::string>(), is_gone);
        try {
            if (auto settings = is_gone ? std::nullopt : settings_in(words, folder))
                commands.try_emplace(file, std::move(*settings));
        } catch (const std::runtime_error& refusal) {
            commands.try_emplace(
                file, Settings{.refusal = std::string("compile_commands.json: ") + refusal.what()});
        }
    }
    return commands;
} catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
}

const Settings* CompileCommands::of(const fs::path& kernel) {
    std::error_code error;
    const fs::path real = fs::canonical(kernel, error);
    for (fs::path folder = real; folder.has_relative_path();) {
        folder = folder.parent_path();
        const auto [known, is_new] = by_folder_.try_emplace(folder);
        for (const char* name : {"compile_commands.json", "build/compile_commands.json"}) {
            if (is_new && !known->second && fs::is_regular_file(folder / name, error))
                known->second = read(folder / name);
        }
        if (!known->second) continue;
        const auto command = known->second->find(real);
        return command != known->second->end() ? &command->second : nullptr;
    }
    return nullptr;
}

}  // namespace aicsim::sim
