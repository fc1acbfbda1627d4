// aicsim.json: settings for each kernel or glob. docs/aicsim.schema.json describes it.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "sim/launch/compile_commands.hpp"

namespace aicsim::sim {

struct LaunchFile {
    struct Section {
        std::vector<std::string> globs;
        Settings settings;  // only what it states; paths are already relative to the working folder
    };

    std::string name;
    std::filesystem::path folder;  // what the globs are relative to
    std::vector<std::string> excluded;
    std::vector<Section> sections;

    // Throws std::runtime_error that names the mistake and its place.
    static LaunchFile read(const std::string& path);

    [[nodiscard]] bool matches(const std::vector<std::string>& globs, const std::string& path) const;
};

// Applies launch files beneath what the command line says. Each is read once.
class SettingsResolver {
public:
    explicit SettingsResolver(Settings command_line);

    // With their defaults: one for each entry that sections name, or else one for the whole file.
    std::vector<Settings> resolve(const std::string& kernel);
    bool is_excluded(const std::string& path);

    // Those that have been read.
    [[nodiscard]] std::vector<const LaunchFile*> files() const;
    [[nodiscard]] bool has_applied(const LaunchFile::Section& section) const {
        return applied_.contains(&section);
    }

private:
    const LaunchFile* file_above(const std::filesystem::path& path);

    Settings command_line_;
    CompileCommands compile_commands_;
    std::optional<LaunchFile> named_;
    std::map<std::filesystem::path, std::optional<LaunchFile>> by_folder_;
    std::set<const LaunchFile::Section*> applied_;
};

}  // namespace aicsim::sim
