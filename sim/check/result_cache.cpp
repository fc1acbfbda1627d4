#include "sim/check/result_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/check/kernel_check.hpp"
#include "sim/check/operator_check.hpp"
#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/toolchain.hpp"
#include "sim/explore/run_command.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/operator_case.hpp"
#include "sim/launch/worker.hpp"
#include "sim/operators/cases.hpp"
#include "sim/result_json.hpp"

namespace aicsim::sim {
namespace {

// These depend on the machine and its load, so the next run may do better.
bool is_passing_trouble(const KernelResult& result) {
    return result.stopped_for(StopCause::TimeLimit) || result.stopped_for(StopCause::MemoryLimit) ||
           result.stopped_for(StopCause::HostTrouble);
}

// A file holds the hash of the rest, so that one which was damaged is made again; then the results as JSON,
// a zero byte, and the log.
struct Kept {
    std::string results, log;
};

std::optional<Kept> load(const std::string& path) {
    const std::string bytes = read_file(path).value_or("");
    const size_t results = bytes.find('\n') + 1;
    if (results == 0 || content_hash(std::string_view(bytes).substr(results)) != bytes.substr(0, results - 1))
        return std::nullopt;
    mark_used(path);
    const size_t end = bytes.find('\0', results);
    return Kept{bytes.substr(results, end - results), bytes.substr(end + 1)};
}

void store(const std::string& path, const std::vector<KernelResult>& results, const std::string& log = {}) {
    if (std::ranges::any_of(results, is_passing_trouble)) return;
    const std::string text = to_json({results}) + '\0' + log;
    try {
        write_file(path, content_hash(text) + "\n" + text);
    } catch (const CompileError&) {
        // A full or read-only cache costs time, not the result.
    }
}

}  // namespace

ResultCache::ResultCache() {
    try {
        // Worked out once here, and inherited by every worker.
        for (const isa::Arch arch : isa::kArchs) models::load_chip(arch);
        const std::string library = hash_of_file(own_library());
        simulator_ = library + own_headers_hash() + host_compiler().identity;
        if (!library.empty()) shelf_ = cache_shelf("results");
    } catch (const CompileError&) {
        // Each kernel reports it as its own obstacle.
    }
}

const std::string& ResultCache::hash_of_input(const std::string& path) const {
    const auto [entry, is_new] = input_hashes_.try_emplace(path);
    if (is_new) entry->second = hash_of_file(path);
    return entry->second;
}

std::string ResultCache::key_of(const Settings& settings) const {
    std::string key =
        fmt::format("{}\n{}\n{}\n{} {} {}\n", simulator_, run_command(settings), settings.arch_reason,
                    settings.launches(), settings.limits.mebibytes, hash_of_input(settings.chip));
    key += fmt::format("{}\n{} {}", shortest_run_command(settings, {}, {}),
                       settings.limits.timeout.has_value(), isa::index_of(settings.repairs));
    key += fmt::format(" {} {}", isa::index_of(settings.race_witnesses), settings.inspection.slices_drawn);
    for (const auto& [name, value] : settings.args) {
        for (int rank = 0; rank < (differs_by_rank(value) ? kMostRanks : 1); ++rank)
            key += " " + hash_of_input(path_for_rank(value, rank));
    }
    for (const auto& [name, range] : settings.ranges)
        key +=
            fmt::format("\n{} {} {} {} {} {}", name, range.min, range.max, range.step, range.low, range.high);
    for (const std::string& includer : settings.includers) key += includer + '\0' + hash_of_input(includer);
    for (const Witness& launch : settings.recorded) {
        key += fmt::format("\n{} {}", launch.entry, launch.blocks);
        for (const auto& [name, value] : launch.args)
            key += fmt::format(" {}={} {}", name, value, hash_of_input(value));
    }
    for (const int blocks : settings.other_blocks) key += fmt::format(" {}", blocks);
    key += settings.auto_sync_reason;
    for (const char* name : kLibraryVariables) key += '\n' + environment(name);
    if (const auto& one = settings.operator_case) {
        key += one->origin;
        if (one->tiling) key.append(reinterpret_cast<const char*>(one->tiling->data()), one->tiling->size());
    }
    return key;
}

std::string ResultCache::path_for(const KernelFile& file) const {
    std::string key = key_of(file.settings);
    for (const CompiledKernel& object : file.objects) {
        key += object.key;
        for (const UserFile& source : object.files) key += source.name + '\0' + content_hash(source.text);
    }
    return shelf_ + content_hash(key);
}

std::string ResultCache::path_for(const Assignment& assignment) const {
    std::error_code ignored;
    std::string key = key_of(assignment.settings) + (assignment.is_named ? "named" : "found");
    key += std::filesystem::current_path(ignored).native() + '\0';
    for (const std::string& file : {assignment.settings.file, assignment.settings.partner})
        key += file + '\0' + std::filesystem::canonical(file, ignored).native() + '\0';
    return shelf_ + content_hash(key);
}

std::optional<std::vector<KernelResult>> ResultCache::recall(const Assignment& assignment) {
    const std::optional<Kept> entry = shelf_.empty() ? std::nullopt : load(path_for(assignment));
    if (!entry || !files_.still_holds(entry->log)) return std::nullopt;
    return report_from_json(entry->results).kernels;
}

std::vector<KernelResult> ResultCache::check(const Assignment& assignment) const {
    const auto compile_and_check = [&] {
        const std::vector<Settings> cases = cases_of(assignment.settings, most_cases(assignment.settings));
        if (cases.front().operator_case) {
            return std::vector{check_operator(cases, [&](const Settings& one) {
                return attempt([&] { return check(KernelFile::compile(one)); }, blank_result(one));
            })};
        }
        const auto file = assignment.is_named ? KernelFile::compile(cases.front())
                                              : KernelFile::compile_if_kernel(cases.front());
        if (!file) return std::vector<KernelResult>();
        std::vector<KernelResult> results = check(*file);
        for (const Settings& other : file->on_other_target) {
            std::ranges::move(attempt([&] { return check(KernelFile::compile(other)); }, blank_result(other)),
                              std::back_inserter(results));
        }
        return results;
    };
    if (shelf_.empty()) return compile_and_check();
    const std::string path = path_for(assignment);
    const FileLog log;
    std::vector<KernelResult> results = attempt(compile_and_check, blank_result(assignment.settings));
    if (const auto text = log.text()) store(path, results, *text);
    return results;
}

std::vector<KernelResult> ResultCache::check(const KernelFile& file) const {
    if (shelf_.empty()) return check_file(file);
    const std::string path = path_for(file);
    if (const std::optional<Kept> entry = load(path)) return report_from_json(entry->results).kernels;
    std::vector<KernelResult> results = check_file(file);
    store(path, results);
    return results;
}

}  // namespace aicsim::sim
