// The last step of `run`, `check` and `merge`: what is accepted, the report files and the exit status.
#pragma once

#include <string>

#include "sim/result.hpp"
#include "traces/baseline.hpp"
#include "traces/text.hpp"

namespace aicsim::traces {

// Exit statuses besides 0.
inline constexpr int kFoundErrors = 1;
inline constexpr int kCannotJudge = 2;

// An empty path is one that was not asked for.
struct Publication {
    std::string json, sarif, junit, html;
    std::string baseline;
    bool strict = false;
    bool allow_incomplete = false;
    bool all_warnings = false;

    [[nodiscard]] Publication without_files() const {
        return {.baseline = baseline,
                .strict = strict,
                .allow_incomplete = allow_incomplete,
                .all_warnings = all_warnings};
    }
    bool operator==(const Publication&) const = default;
};

// As the path of a report.
inline constexpr std::string_view kStandardOutput = "-";

// Fails now, and not after a long run, if the baseline is unreadable or a report cannot be created.
void check_paths(const Publication& publication);

// If a report is to go to standard output, all else that this process and its kernels print there goes to
// standard error from now on.
void reserve_standard_output(const Publication& publication);

// Both apply --strict, silencing comments and the baseline, print the text report on standard output, write
// the files and give the exit status. They throw std::runtime_error if a file cannot be read or written.
int publish_run(sim::Report report, const Publication& publication);

// Prints each file's findings once its last kernel has come.
class CheckPublisher {
public:
    explicit CheckPublisher(const Publication& publication);

    // Files must come in order of name.
    void add(sim::KernelResult kernel);
    void end_file();
    [[nodiscard]] bool is_empty() const { return report_.kernels.empty(); }
    int finish(std::optional<sim::Shard> shard);

private:
    const Publication& publication_;
    std::optional<Baseline> baseline_;
    CheckText text_;
    sim::Report report_;
    size_t printed_ = 0;
};

// The steps before and after printing, for a caller that prints in its own way.
void apply_policies(sim::Report& report, const Publication& publication);
int write_reports(const sim::Report& report, const Publication& publication);

}  // namespace aicsim::traces
