#include "sim/check/discovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

bool is_source(const fs::path& path) {
    return is_one_of(path.extension().native(), {".cpp", ".cc", ".cxx", ".cce", ".asc"});
}

// Links to folders are not followed: they lead in circles, or to files that are found anyway.
void walk(const fs::path& folder, SettingsResolver& resolver, std::map<std::string, bool>& files) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const fs::path path = entry.path().lexically_normal();
        std::error_code ignored;
        if (path.filename().native().starts_with('.')) continue;
        if (entry.is_directory(ignored)) {
            // CMake's own test programs lie in CMakeFiles, and our cache holds copies of kernels.
            const bool is_derived =
                path.filename() == "CMakeFiles" || fs::equivalent(path, cache_folder(), ignored);
            if (!entry.is_symlink(ignored) && !is_derived && !resolver.is_excluded(path))
                walk(path, resolver, files);
        } else if (is_source(path) && entry.is_regular_file(ignored) && !resolver.is_excluded(path)) {
            files.emplace(path, false);
        }
    }
    if (error) throw std::runtime_error(fmt::format("cannot read {}: {}", folder.string(), error.message()));
}

std::string identity_of(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error ? path : real.string();
}

}  // namespace

std::vector<Task> discover(const std::vector<std::string>& paths, SettingsResolver& resolver) {
    std::map<std::string, bool> files;
    for (const std::string& path : paths) {
        std::error_code error;
        if (fs::is_directory(path, error)) {
            walk(path, resolver, files);
        } else {
            files[fs::path(path).lexically_normal()] = true;
        }
    }

    std::vector<Task> tasks;
    std::set<std::tuple<std::set<std::string>, isa::Arch, std::string>> launches;
    std::set<std::string> partners;
    for (const auto& [file, is_named] : files) {
        for (Settings& settings : resolver.resolve(file)) {
            std::set<std::string> halves{identity_of(file)};
            if (!settings.partner.empty()) {
                halves.insert(identity_of(settings.partner));
                partners.insert(identity_of(settings.partner));
            }
            if (launches.emplace(halves, *settings.arch, settings.entry).second)
                tasks.push_back({std::move(settings), is_named});
        }
    }
    std::erase_if(tasks, [&](const Task& task) {
        return task.settings.partner.empty() && partners.contains(identity_of(task.settings.file));
    });
    return tasks;
}

std::vector<Task> share_of(std::vector<Task> tasks, const Shard& shard) {
    std::vector<Task> share;
    for (size_t i = shard.index - 1; i < tasks.size(); i += shard.count) share.push_back(std::move(tasks[i]));
    return share;
}

}  // namespace aicsim::sim
