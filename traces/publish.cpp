#include "traces/publish.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

#include "sim/output_file.hpp"
#include "sim/result_json.hpp"
#include "sim/silence.hpp"
#include "traces/html/html.hpp"
#include "traces/junit.hpp"
#include "traces/merge.hpp"
#include "traces/outcome.hpp"
#include "traces/sarif.hpp"

namespace aicsim::traces {
namespace {

// Where standard output was before it was reserved.
int report_stream = STDOUT_FILENO;

std::array<const std::string*, 4> report_paths(const Publication& publication) {
    return {&publication.json, &publication.sarif, &publication.junit, &publication.html};
}

bool is_standard_output(const std::string* path) {
    return *path == kStandardOutput;
}

std::optional<Baseline> baseline_of(const Publication& publication) {
    if (publication.baseline.empty()) return std::nullopt;
    return std::optional<Baseline>(std::in_place, sim::read_report(publication.baseline));
}

void apply_policies(sim::KernelResult& kernel, std::optional<Baseline>& baseline,
                    const Publication& publication) {
    sim::set_aside_silenced(kernel);
    if (baseline) baseline->apply_to(kernel);
    for (sim::Finding& finding : kernel.findings) {
        if (publication.strict && finding.severity == sim::Severity::Warning)
            finding.severity = sim::Severity::Error;
    }
}

TextStyle style_for(const Publication& publication) {
    TextStyle style = TextStyle::for_descriptor(STDOUT_FILENO);
    style.all_warnings = publication.all_warnings;
    return style;
}

// A shard keeps them for the page that `merge` will make.
sim::Report without_pictures(sim::Report report) {
    for (sim::KernelResult& kernel : report.kernels) {
        if (!report.shard) kernel.picture.reset();
    }
    return report;
}

void print(const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

void save(const std::string& path, const std::string& text) {
    if (!is_standard_output(&path)) return sim::OutputFile::save(path, text);
    std::fflush(stdout);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(fdopen(dup(report_stream), "w"),
                                                                 std::fclose);
    if (!stream || std::fwrite(text.data(), 1, text.size(), stream.get()) != text.size() ||
        std::fflush(stream.get()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace

void check_paths(const Publication& publication) {
    if (!publication.baseline.empty()) sim::read_report(publication.baseline);
    if (std::ranges::count_if(report_paths(publication), is_standard_output) > 1)
        throw std::runtime_error("only one report can go to standard output");
    for (const std::string* path : report_paths(publication)) {
        if (!path->empty() && !is_standard_output(path)) sim::OutputFile::check_writable(*path);
    }
}

void reserve_standard_output(const Publication& publication) {
    if (std::ranges::none_of(report_paths(publication), is_standard_output)) return;
    std::fflush(stdout);
    report_stream = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void apply_policies(sim::Report& report, const Publication& publication) {
    std::optional<Baseline> baseline = baseline_of(publication);
    for (sim::KernelResult& kernel : report.kernels) apply_policies(kernel, baseline, publication);
}

int write_reports(const sim::Report& report, const Publication& publication) {
    if (!publication.json.empty()) save(publication.json, sim::to_json(without_pictures(report)));
    if (!publication.html.empty()) save(publication.html, to_html(report));
    if (!publication.sarif.empty()) save(publication.sarif, to_sarif(report));
    if (!publication.junit.empty()) save(publication.junit, to_junit(report, publication.allow_incomplete));

    if (count_outcomes(report, Outcome::Failed, publication.allow_incomplete) > 0) return kFoundErrors;
    return count_outcomes(report, Outcome::Unjudged, publication.allow_incomplete) > 0 ? kCannotJudge : 0;
}

int publish_run(sim::Report report, const Publication& publication) {
    apply_policies(report, publication);
    for (const sim::KernelResult& kernel : report.kernels) print(render_run(kernel, style_for(publication)));
    return write_reports(report, publication);
}

CheckPublisher::CheckPublisher(const Publication& publication)
    : publication_(publication), baseline_(baseline_of(publication)), text_(style_for(publication)) {}

void CheckPublisher::add(sim::KernelResult kernel) {
    if (!report_.kernels.empty() && report_.kernels.back().file != kernel.file) end_file();
    report_.kernels.push_back(std::move(kernel));
}

void CheckPublisher::end_file() {
    const std::span<sim::KernelResult> kernels = std::span(report_.kernels).subspan(printed_);
    sort_kernels(kernels);
    for (sim::KernelResult& kernel : kernels) apply_policies(kernel, baseline_, publication_);
    print(text_.findings_of(kernels));
    printed_ = report_.kernels.size();
}

int CheckPublisher::finish(std::optional<sim::Shard> shard) {
    end_file();
    report_.shard = shard;
    print(text_.summary_of(report_));
    return write_reports(report_, publication_);
}

}  // namespace aicsim::traces
