#include "sim/check/result_cache.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/explore/check.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/fix/repair.hpp"
#include "sim/result_json.hpp"

namespace aicsim::sim {
namespace {

std::string hash_of_file(const std::string& path) {
    const std::optional<std::string> bytes = read_file(path);
    return bytes ? content_hash(*bytes) : "";
}

// These depend on the machine and its load, so the next run may do better.
bool is_passing_trouble(const KernelResult& result) {
    const auto begins = [&](std::string_view start) { return result.obstacle->reason.starts_with(start); };
    return result.obstacle && (begins("time limit") || begins("memory limit") ||
                               begins("the run was killed") || begins("cannot "));
}

std::vector<KernelResult> check_and_find_fixes(const KernelFile& file) {
    std::vector<KernelResult> entries = check_file(file);
    find_fixes(file.settings, entries, false);
    return entries;
}

// An entry is the hash of a report, then the report, so that one which was damaged is made again.
std::optional<Report> load(const std::string& path) {
    const std::string entry = read_file(path).value_or("");
    const size_t line_end = entry.find('\n');
    if (line_end == std::string::npos) return std::nullopt;
    const std::string_view text = std::string_view(entry).substr(line_end + 1);
    if (content_hash(text) != entry.substr(0, line_end)) return std::nullopt;
    mark_used(path);
    return report_from_json(text);
}

void store(const std::string& path, const Report& report) {
    const std::string text = to_json(report);
    try {
        write_file(path, content_hash(text) + "\n" + text);
    } catch (const CompileError&) {
        // A full or read-only cache costs time, not the result.
    }
}

}  // namespace

ResultCache::ResultCache() {
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(&check_file), &library) != 0)
        simulator_ = hash_of_file(library.dli_fname);
    try {
        // Worked out once here, and inherited by every worker.
        own_headers_hash();
        host_compiler();
        for (const isa::Arch arch : {isa::Arch::A2A3, isa::Arch::A5}) models::load_chip(arch);
    } catch (const CompileError&) {
        // Each kernel reports it as its own obstacle.
        simulator_.clear();
    }
}

std::string ResultCache::path_for(const KernelFile& file) const {
    const Settings& settings = file.settings;
    std::string key =
        fmt::format("{}\n{}\n{}\n{} {} {}\n", simulator_, run_command(settings), settings.arch_reason,
                    settings.launches(), settings.limits.mebibytes, hash_of_file(settings.chip));
    key += settings.limits.timeout ? "patient" : "";
    for (const CompiledKernel& object : file.objects) {
        key += object.key;
        for (const UserFile& source : object.files) key += source.name + '\0' + content_hash(source.text);
    }
    for (const auto& [name, value] : settings.args) key += " " + hash_of_file(value);
    for (const auto& [name, range] : settings.ranges)
        key += fmt::format("\n{} {} {} {}", name, range.min, range.max, range.step);
    for (const int blocks : settings.other_blocks) key += fmt::format(" {}", blocks);
    return cache_shelf("results") + content_hash(key);
}

std::vector<KernelResult> ResultCache::check(const KernelFile& file) const {
    if (simulator_.empty()) return check_and_find_fixes(file);
    const std::string path = path_for(file);
    if (std::optional<Report> kept = load(path)) return std::move(kept->kernels);
    Report report{check_and_find_fixes(file)};
    if (std::ranges::none_of(report.kernels, is_passing_trouble)) store(path, report);
    return std::move(report.kernels);
}

}  // namespace aicsim::sim
