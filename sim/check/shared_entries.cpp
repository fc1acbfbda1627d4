#include "sim/check/shared_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/compile/files.hpp"
#include "sim/compile/source_tree.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/launch/kernel.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestScannedFile = 32 << 20;

// The last part of each name that follows the word `include`. It only chooses the files that are read
// properly.
std::set<std::string> included_names(std::string_view text) {
    std::set<std::string> names;
    for (size_t at = 0; (at = text.find("include", at)) != std::string_view::npos; ++at) {
        const Words words = split(text.substr(at, text.find('\n', at) - at), "\"<>");
        if (words.size() > 1) names.insert(fs::path(words[1]).filename());
        if (words.size() > 2) names.insert(fs::path(words[2]).filename());
    }
    return names;
}

// Whether anything but includes comes before the last of the file's own, where it could change their meaning.
bool configures_its_includes(const SourceFile& file) {
    const auto last =
        std::find_if(file.includes.rbegin(), file.includes.rend(),
                     [](const SourceFile::Include& include) { return include.file.has_value(); });
    for (size_t at = 0; last != file.includes.rend() && at < last->operand.begin;
         at = file.tokens.end_of_directive(at)) {
        if (!file.tokens[at].starts_directive || !is_one_of(file.tokens[at + 1].text, {"include", "pragma"}))
            return true;
    }
    return false;
}

// The same for two assignments only if they compile the same entries with the same settings. Empty if that
// cannot be told.
std::string build_of(const Settings& settings) {
    const CompileRequest request = request_for(settings, settings.file);
    const SourceFacts facts = inspect_source(request);
    if (facts.entries.empty() || !settings.partner.empty() ||
        std::ranges::any_of(facts.entries, &WrittenEntry::is_template))
        return {};
    const SourceTree tree = read_source_tree(request, Pass::Either);
    const SourceFile& own = tree.files.front();
    const auto is_own = [&](const WrittenEntry& entry) { return entry.location.file == own.name; };
    const auto is_made_by_macro = [](const WrittenEntry& entry) {
        return entry.name.empty() && entry.location.text.find('#') != std::string::npos;
    };
    if (std::ranges::any_of(facts.entries, is_made_by_macro)) return {};
    std::string build;
    if (std::ranges::any_of(facts.entries, is_own)) {
        build = canonical_name(own.path) + '\0';
    } else if (configures_its_includes(own)) {
        return {};
    } else {
        for (const SourceFile::Include& include : own.includes) {
            if (include.file) build += canonical_name(tree.files[*include.file].path) + '\0';
        }
    }
    Settings common = settings;
    common.file.clear();
    common.core = settings.core ? settings.core : facts.core;
    build += fmt::format("{} {} {} {}", run_command(common), settings.launches(), settings.limits.seconds(),
                         settings.min_coverage.value_or(kDefaultMinCoverage));
    for (const auto& [name, range] : settings.ranges)
        build += fmt::format(" {} {} {} {}", name, range.low, range.high, range.step);
    for (const int blocks : settings.other_blocks) build += fmt::format(" {}", blocks);
    return build;
}

}  // namespace

std::string canonical_name(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error ? path : real.string();
}

SharedEntries::SharedEntries(const std::vector<Assignment>& assignments,
                             const std::vector<std::string>& headers) {
    std::multimap<std::string, std::string> users;  // of each name, the files that include it
    std::vector<std::string> with_entries;
    const auto scan = [&](const std::string& path, bool may_define) {
        const std::string text = read_file(path, kLargestScannedFile).value_or("");
        for (const std::string& name : included_names(text)) users.emplace(name, path);
        if (may_define && names_an_entry(text)) with_entries.push_back(path);
    };
    for (const std::string& header : headers) scan(header, true);
    unclaimed_ = with_entries;
    for (const Assignment& assignment : assignments) scan(assignment.settings.file, false);
    for (const Assignment& assignment : assignments) {
        if (users.contains(fs::path(assignment.settings.file).filename()))
            with_entries.push_back(assignment.settings.file);
    }
    for (size_t next = 0; next < with_entries.size(); ++next) {
        for (auto [user, end] = users.equal_range(fs::path(with_entries[next]).filename()); user != end;
             ++user) {
            if (includers_.insert(user->second).second) with_entries.push_back(user->second);
        }
    }
    for (const Assignment& assignment : assignments) {
        if (!includers_.contains(assignment.settings.file)) continue;
        try {
            for (const SourceFile& file :
                 read_source_tree(request_for(assignment.settings, assignment.settings.file), Pass::Either)
                     .files)
                included_.insert(canonical_name(file.path));
        } catch (const CompileError&) {
            // Its own check says why it cannot be read.
            includers_.erase(assignment.settings.file);
        }
    }
    std::erase_if(unclaimed_,
                  [&](const std::string& header) { return included_.contains(canonical_name(header)); });
}

void SharedEntries::merge_includers(std::vector<Assignment>& assignments) const {
    std::map<std::string, std::vector<Assignment*>> by_build;
    for (Assignment& assignment : assignments) {
        const std::string& file = assignment.settings.file;
        if (includers_.empty() || !included_.contains(canonical_name(file))) continue;
        const std::string build = build_of(assignment.settings);
        if (build.empty()) continue;
        std::vector<Assignment*>& same = by_build[build];
        same.insert(build.starts_with(canonical_name(file) + '\0') ? same.begin() : same.end(), &assignment);
    }
    for (const auto& [build, same] : by_build) {
        for (Assignment* other : std::span(same).subspan(1))
            same.front()->settings.includers.push_back(std::exchange(other->settings.file, {}));
    }
    std::erase_if(assignments, [](const Assignment& assignment) { return assignment.settings.file.empty(); });
}

}  // namespace aicsim::sim
