#include "sim/explore/run_command.hpp"

#include <algorithm>
#include <cctype>

namespace aicsim::sim {

std::string shell_word(const std::string& word) {
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("_-+=./:,@%").find(c) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, is_plain)) return word;
    std::string text = "'";
    for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
    return text + "'";
}

std::string run_command(const Settings& settings, std::string_view subcommand) {
    std::string command = "aicsim " + std::string(subcommand) + " " +
                          shell_word((settings.file.starts_with('-') ? "./" : "") + settings.file);
    const auto add = [&](std::string_view option, std::string_view value) {
        if (!value.empty()) command += " " + std::string(option) + " " + shell_word(std::string(value));
    };
    add("--launch", settings.launch_file);
    if (settings.arch) add("--arch", isa::name(*settings.arch));
    add("--chip", settings.chip);
    add("--pto-isa", settings.pto_isa);
    add("--ascend-c", settings.ascend_c);
    if (settings.auto_sync) add("--auto-sync", *settings.auto_sync ? "on" : "off");
    add("--entry", settings.entry);
    if (settings.core) add("--core", isa::name(*settings.core));
    if (settings.blocks) add("--blocks", std::to_string(*settings.blocks));
    if (settings.ranks) add("--ranks", std::to_string(*settings.ranks));
    add("--simpler", settings.simpler);
    for (const std::string& folder : settings.include_folders) add("-I", folder);
    for (const std::string& define : settings.defines) add("-D", define);
    for (const auto& [name, value] : settings.args) add("--arg", std::string(name).append("=").append(value));
    if (settings.limits.instructions)
        add("--instruction-limit", std::to_string(*settings.limits.instructions));
    if (!settings.compute_values) add("--values", "off");
    if (settings.advise) command += " --advise";
    return command;
}

std::string shortest_run_command(const Settings& settings, const Arguments& changes,
                                 std::optional<int> blocks) {
    Settings typed = settings.command_line ? *settings.command_line : settings;
    typed.file = settings.file;
    typed.entry = settings.entry;
    typed.advise = false;
    typed.ranks = settings.ranks;
    if (settings.is_for_other_target) typed.arch = settings.arch;
    if (settings.launch_file.empty() && typed.arch == with_defaults({.file = settings.file}).arch)
        typed.arch.reset();
    typed.args.insert(typed.args.end(), changes.begin(), changes.end());
    if (blocks) typed.blocks = blocks;
    return run_command(typed);
}

}  // namespace aicsim::sim
