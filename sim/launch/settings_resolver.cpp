#include <fnmatch.h>

#include <algorithm>
#include <span>

#include "sim/launch/launch_file.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;
using Parts = std::span<const std::string>;

constexpr std::string_view kFoundUnasked = "aicsim.json";

// A glob that matches a folder matches all that is in it.
bool matches_glob(Parts glob, Parts path) {
    if (glob.empty()) return true;
    if (glob.front() == "**")
        return matches_glob(glob.subspan(1), path) || (!path.empty() && matches_glob(glob, path.subspan(1)));
    return !path.empty() && fnmatch(glob.front().c_str(), path.front().c_str(), 0) == 0 &&
           matches_glob(glob.subspan(1), path.subspan(1));
}

std::vector<std::string> parts_of(const fs::path& path) {
    std::vector<std::string> parts(path.begin(), path.end());
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
    // Each repeat would multiply the time that matching takes.
    const auto repeats = [](const std::string& one, const std::string& next) {
        return one == "**" && next == one;
    };
    parts.erase(std::unique(parts.begin(), parts.end(), repeats), parts.end());
    return parts;
}

template <class Value>
void override_with(Value& value, const Value& newer) {
    if (newer != Value()) value = newer;
}

// What comes later wins.
void overlay(Settings& settings, const Settings& newer) {
    override_with(settings.partner, newer.partner);
    override_with(settings.arch, newer.arch);
    override_with(settings.arch_reason, newer.arch_reason);
    override_with(settings.chip, newer.chip);
    override_with(settings.entry, newer.entry);
    override_with(settings.ascend_c, newer.ascend_c);
    override_with(settings.auto_sync, newer.auto_sync);
    override_with(settings.auto_sync_reason, newer.auto_sync_reason);
    override_with(settings.core, newer.core);
    override_with(settings.ranks, newer.ranks);
    override_with(settings.limits.timeout, newer.limits.timeout);
    override_with(settings.budget, newer.budget);
    override_with(settings.min_coverage, newer.min_coverage);
    if (newer.blocks) {
        settings.blocks = newer.blocks;
        settings.other_blocks = newer.other_blocks;
    }
    for (const auto& range : newer.ranges) {
        std::erase_if(settings.args, [&](const auto& fixed) { return fixed.first == range.first; });
        settings.ranges.push_back(range);
    }
    settings.args.insert(settings.args.end(), newer.args.begin(), newer.args.end());
    settings.recorded.insert(settings.recorded.end(), newer.recorded.begin(), newer.recorded.end());
    for (const std::string& define : newer.defines) {
        const auto name = [](std::string_view text) { return text.substr(0, text.find('=')); };
        std::erase_if(settings.defines,
                      [&](const std::string& older) { return name(older) == name(define); });
        settings.defines.push_back(define);
    }
    // The first folder that holds a header supplies it.
    settings.include_folders.insert(settings.include_folders.begin(), newer.include_folders.begin(),
                                    newer.include_folders.end());
}

// The command line, with all that a section can state taken out of it.
Settings beneath_sections(Settings settings) {
    settings.args.clear();
    settings.defines.clear();
    settings.include_folders.clear();
    return settings;
}

}  // namespace

// As in .gitignore, a glob with no slash matches at any depth.
bool LaunchFile::matches(const std::vector<std::string>& globs, const std::string& path) const {
    const fs::path absolute = fs::absolute(path).lexically_normal();
    return std::ranges::any_of(globs, [&](const std::string& glob) {
        return matches_glob(parts_of(glob.find('/') == std::string::npos ? "**/" + glob : glob),
                            parts_of(glob.starts_with('/') ? absolute : absolute.lexically_relative(folder)));
    });
}

SettingsResolver::SettingsResolver(Settings command_line) : command_line_(std::move(command_line)) {
    if (!command_line_.launch_file.empty()) named_ = LaunchFile::read(command_line_.launch_file);
}

const LaunchFile* SettingsResolver::file_above(const fs::path& path) {
    if (named_) return &*named_;
    const fs::path kernel = fs::absolute(path).lexically_normal();
    for (fs::path folder = kernel.parent_path();; folder = folder.parent_path()) {
        if (!by_folder_.contains(folder)) {
            const fs::path candidate = folder / kFoundUnasked;
            std::error_code error;
            // Reports name it as the kernel was named: relative to the working folder, or absolute.
            const fs::path name =
                path.is_absolute() ? candidate : candidate.lexically_relative(fs::current_path());
            if (fs::is_other(candidate, error))
                throw std::runtime_error(name.string() + " is not a regular file");
            // A broken link is a mistake too.
            const bool exists = fs::exists(fs::symlink_status(candidate, error));
            by_folder_[folder] = exists ? std::optional(LaunchFile::read(name)) : std::nullopt;
        }
        if (const auto& file = by_folder_[folder]) return &*file;
        if (folder == folder.parent_path()) return nullptr;
    }
}

std::vector<const LaunchFile*> SettingsResolver::files() const {
    if (named_) return {&*named_};
    std::vector<const LaunchFile*> all;
    for (const auto& [folder, file] : by_folder_) {
        if (file) all.push_back(&*file);
    }
    return all;
}

bool SettingsResolver::is_excluded(const std::string& path) {
    const LaunchFile* file = file_above(path);
    return file != nullptr && file->matches(file->excluded, path);
}

std::vector<Settings> SettingsResolver::resolve(const std::string& kernel) {
    std::vector<const Settings*> sections;
    std::vector<std::string> entries;
    const LaunchFile* file = file_above(kernel);
    if (file != nullptr) {
        for (const LaunchFile::Section& section : file->sections) {
            const std::string& entry = section.settings.entry;
            if (!file->matches(section.globs, kernel)) continue;
            sections.push_back(&section.settings);
            applied_.insert(&section);
            if (!entry.empty() && std::ranges::count(entries, entry) == 0) entries.push_back(entry);
        }
    }
    if (entries.empty() || !command_line_.entry.empty()) entries = {command_line_.entry};

    std::vector<Settings> all;
    for (const std::string& entry : entries) {
        Settings settings = beneath_sections(command_line_);
        settings.file = kernel;
        if (!sections.empty()) settings.launch_file = file->name;
        if (const Settings* built = compile_commands_.of(kernel)) {
            overlay(settings, *built);
            if (!command_line_.arch) settings.refusal = built->refusal;
            // The build's chip belongs to the build's target.
            if (command_line_.arch && command_line_.arch != built->arch) settings.chip.clear();
        }
        for (const Settings* section : sections) {
            if (section->entry.empty() || section->entry == entry) overlay(settings, *section);
        }
        overlay(settings, command_line_);
        settings.command_line = std::make_shared<Settings>(command_line_);
        all.push_back(with_defaults(std::move(settings)));
    }
    return all;
}

}  // namespace aicsim::sim
