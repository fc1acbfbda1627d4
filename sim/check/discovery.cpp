#include "sim/check/discovery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <set>

#include "sim/check/shared_entries.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/repository.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

bool is_source(const fs::path& path) {
    return is_one_of(path.extension().native(), {".cpp", ".cc", ".cxx", ".cce", ".asc"});
}

bool is_header(const fs::path& path) {
    return is_one_of(path.extension().native(), {".h", ".hpp", ".hh", ".hxx", ".cuh", ".inc", ".inl"});
}

using Exclusion = std::function<bool(const std::string&)>;

// Links to folders are not followed: they lead in circles, or to files that are found anyway.
void walk(const fs::path& folder, const Exclusion& is_excluded, std::set<std::string>& files) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const fs::path path = entry.path().lexically_normal();
        std::error_code ignored;
        if (path.filename().native().starts_with('.')) continue;
        if (entry.is_directory(ignored)) {
            // CMake's own test programs lie in CMakeFiles, and our cache holds copies of kernels.
            const bool is_derived = path.filename() == "CMakeFiles" ||
                                    fs::equivalent(path, cache_folder(), ignored) ||
                                    is_pto_isa_include_folder(path);
            if (!entry.is_symlink(ignored) && !is_derived && !is_excluded(path))
                walk(path, is_excluded, files);
        } else if ((is_source(path) || is_header(path)) && entry.is_regular_file(ignored) &&
                   !is_excluded(path)) {
            files.insert(path);
        }
    }
    if (error) throw std::runtime_error(fmt::format("cannot read {}: {}", folder.string(), error.message()));
}

// Each file says whether it was named.
std::vector<Assignment> assignments_for(const std::map<std::string, bool>& files,
                                        SettingsResolver& resolver) {
    std::vector<Assignment> assignments;
    std::set<std::tuple<std::set<std::string>, isa::Arch, std::string>> launches;
    std::set<std::string> partners;
    for (const auto& [file, is_named] : files) {
        for (Settings& settings : resolver.resolve(file)) {
            std::set<std::string> halves{canonical_name(file)};
            if (!settings.partner.empty()) {
                halves.insert(canonical_name(settings.partner));
                partners.insert(canonical_name(settings.partner));
            }
            if (launches.emplace(halves, *settings.arch, settings.entry).second)
                assignments.push_back({std::move(settings), is_named});
        }
    }
    std::erase_if(assignments, [&](const Assignment& assignment) {
        return assignment.settings.partner.empty() &&
               partners.contains(canonical_name(assignment.settings.file));
    });
    return assignments;
}

}  // namespace

std::vector<Assignment> discover(const std::vector<std::string>& paths, SettingsResolver& resolver) {
    std::map<std::string, bool> files;
    std::set<std::string> found;
    for (const std::string& path : paths) {
        std::error_code error;
        if (fs::is_directory(path, error)) {
            walk(
                path, [&](const std::string& inside) { return resolver.is_excluded(inside); }, found);
        } else {
            files[fs::path(path).lexically_normal()] = true;
        }
    }
    std::vector<std::string> headers;
    for (const std::string& file : found) {
        if (is_source(file)) files.emplace(file, false);
        if (!files.contains(file)) headers.push_back(file);
    }

    std::vector<Assignment> assignments = assignments_for(files, resolver);
    const SharedEntries shared(assignments, headers);
    if (!shared.unclaimed_headers().empty()) {
        for (const std::string& header : shared.unclaimed_headers()) files.emplace(header, false);
        assignments = assignments_for(files, resolver);
    }
    shared.merge_includers(assignments);
    return assignments;
}

// A section that served none of the files in hand may be for others, which this check does not cover.
std::vector<std::string> idle_sections(const SettingsResolver& resolver) {
    std::vector<std::string> warnings;
    for (const LaunchFile* launch : resolver.files()) {
        std::optional<std::set<std::string>> files;
        for (const LaunchFile::Section& section : launch->sections) {
            if (resolver.has_applied(section)) continue;
            const auto is_unreadable = [](const std::string& path) {
                return access(path.c_str(), R_OK) != 0;
            };
            if (!files) walk(launch->folder, is_unreadable, files.emplace());
            if (std::ranges::any_of(
                    *files, [&](const std::string& file) { return launch->matches(section.globs, file); }))
                continue;
            warnings.push_back(fmt::format(
                "{}: kernels[{}].files: no source file matches `{}`, so the section is not used",
                launch->name, &section - launch->sections.data(), fmt::join(section.globs, "` or `")));
        }
    }
    return warnings;
}

std::vector<Assignment> share_of(std::vector<Assignment> assignments, const Shard& shard) {
    std::vector<Assignment> share;
    for (size_t i = shard.index - 1; i < assignments.size(); i += shard.count)
        share.push_back(std::move(assignments[i]));
    return share;
}

}  // namespace aicsim::sim
