#include "tools/gather/gathering.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "sim/finding_lines.hpp"
#include "sim/launch/record_file.hpp"
#include "traces/merge.hpp"
#include "traces/text/page.hpp"

namespace aicsim::gather {
namespace {

namespace fs = std::filesystem;

std::string new_folder(const traces::Publication& publication, const std::string& record) {
    traces::check_paths(publication);
    sim::check_record_path(record);
    std::string path = fs::absolute(fs::temp_directory_path() / "aicsim-XXXXXX");
    if (mkdtemp(path.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), "cannot make " + path);
    return path;
}

// A warm-up launch is empty on purpose.
bool is_idle(const Entry& entry) {
    return entry.result.stopped_for(sim::StopCause::NothingRan) && entry.result.findings.empty();
}

void fold_into(sim::KernelResult& whole, const sim::KernelResult& launch) {
    whole.coverage.add(launch.coverage);
    if (!whole.obstacle) whole.obstacle = launch.obstacle;
    for (const sim::Finding& finding : launch.findings) {
        const auto known =
            std::ranges::find(whole.findings, sim::FindingIdentity(finding),
                              [](const sim::Finding& one) { return sim::FindingIdentity(one); });
        if (known == whole.findings.end()) {
            whole.findings.push_back(finding);
        } else if (finding.severity < known->severity) {
            *known = finding;
        }
    }
}

// One result for each kernel, with the time of its first launch.
sim::Report by_kernel(const std::vector<Entry>& entries) {
    std::map<std::array<std::string, 4>, sim::KernelResult> kernels;
    for (const auto& [kind, result, section] : entries) {
        const auto [known, is_new] =
            kernels.try_emplace({result.file, result.entry, result.arch, result.core}, result);
        if (!is_new) fold_into(known->second, result);
    }
    sim::Report report;
    for (auto& [key, kernel] : kernels) report.kernels.push_back(std::move(kernel));
    traces::sort_kernels(report.kernels);
    return report;
}

}  // namespace

Gathering::Gathering(traces::Publication publication, std::string record, const std::string& joined)
    : publication_(std::move(publication)),
      record_(std::move(record)),
      is_joined_(!joined.empty()),
      folder_(is_joined_ ? joined : new_folder(publication_, record_)) {}

Gathering::~Gathering() {
    std::error_code ignored;
    if (!is_joined_) fs::remove_all(folder_, ignored);
}

Environment Gathering::environment() const {
    if (is_joined_) return {};
    Environment environment = toolkit_environment();
    environment[kJournalVariable] = folder_;
    environment[kRecordingVariable] = record_.empty() ? "" : "1";
    return environment;
}

Summary Gathering::judge_test(const std::string& test) {
    std::vector<Entry> entries = by_test_.read_troubles(test);
    std::erase_if(entries, is_idle);
    if (entries.empty()) return {};
    sim::Report report = by_kernel(entries);
    traces::apply_policies(report, publication_);
    Summary summary{traces::write_reports(report, publication_.without_files())};
    for (sim::KernelResult& kernel : report.kernels) {
        kernel.timing.reset();
        kernel.events.clear();
        summary.text += traces::render_run(kernel, {});
    }
    return summary;
}

Summary Gathering::finish(traces::TextStyle style) const {
    if (is_joined_) return {};
    std::vector<Entry> entries = JournalReader(folder_).read_all();
    if (!std::ranges::all_of(entries, is_idle)) std::erase_if(entries, is_idle);
    sim::Report kernels = by_kernel(entries);
    traces::apply_policies(kernels, publication_);
    style.all_warnings = publication_.all_warnings;
    const std::string text =
        entries.empty()
            ? "aicsim: no kernel was launched\n"
            : fmt::format("{}in {} {}\n", traces::render_check(kernels, style),
                          traces::grouped(entries.size()), entries.size() == 1 ? "launch" : "launches");

    sim::Report launches;
    std::vector<sim::Recording> recordings;
    for (auto& [kind, result, section] : entries) {
        if (!section.empty())
            recordings.push_back({std::move(section), result.instructions, sim::ground_of(result)});
        launches.kernels.push_back(std::move(result));
    }
    if (!record_.empty()) sim::write_record(record_, std::move(recordings));
    // JSON keeps every launch. The other forms are for people, and have each kernel once.
    traces::Publication for_people = publication_;
    traces::apply_policies(launches, publication_);
    traces::write_reports(launches, {.json = std::exchange(for_people.json, {})});
    return {traces::write_reports(kernels, for_people), text};
}

}  // namespace aicsim::gather
