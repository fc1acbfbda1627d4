// aicsim check: every kernel under some paths, over many launches each.
#include <sched.h>

#include <algorithm>

#include "sim/check/batch.hpp"
#include "sim/fix/repair.hpp"
#include "sim/launch/kernel.hpp"
#include "tools/aicsim/fix_option.hpp"
#include "tools/aicsim/progress.hpp"
#include "tools/aicsim/shared_options.hpp"

namespace aicsim::tools {
namespace {

using Count = Options::Count;
using Text = const std::string&;

constexpr int kMostJobs = 512;
constexpr int kMostShards = 1 << 16;
constexpr const char* kCheckExamples = R"(Examples:
  aicsim check kernels/
  aicsim check . --sarif aicsim.sarif --baseline accepted.json
  aicsim check . --shard 2/4 --json shard-2.json)";

int usable_processors() {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0
               ? std::min(CPU_COUNT(&processors), kMostJobs)
               : 1;
}

sim::Shard parse_shard(const std::string& text) {
    const size_t slash = text.find('/');
    if (slash == std::string::npos) throw std::runtime_error("`" + text + "` is not of the form I/N");
    const auto count = static_cast<int>(parse_integer(text.substr(slash + 1), 1, kMostShards));
    return {static_cast<int>(parse_integer(text.substr(0, slash), 1, count)), count};
}

class Check : public Command {
public:
    void describe(Options& options) override {
        options.list("PATH", "", "Kernel files, or folders to search for them", paths_, Count::AtLeastOne);
        add_launch_options(options, settings_);
        options.add("--budget", "N", "About the most launches of one kernel. Default: 200", Count::Optional,
                    [&](Text text) { settings_.budget = parse_integer(text, 1, sim::kLargestBudget); });
        options.add("-j,--jobs", "N", "Kernels to check at once. Default: one for each processor",
                    Count::Optional,
                    [&](Text text) { jobs_ = static_cast<int>(parse_integer(text, 1, kMostJobs)); });
        options.add("--shard", "I/N", "Check the I-th of N shares, counting from 1", Count::Optional,
                    [&](Text text) { shard_ = parse_shard(text); });
        add_report_options(options, publication_);
        add_fix_option(options, fix_);
    }

    int execute() override {
        traces::check_paths(publication_);
        sim::SettingsResolver resolver(settings_);
        const std::vector<sim::Task> all = sim::discover(paths_, resolver);
        const std::vector<sim::Task> tasks = sim::share_of(all, shard_.value_or(sim::Shard()));
        sim::Report report{.shard = shard_};
        for (std::vector<sim::KernelResult>& results : fix_ ? fix_and_check(tasks) : check(tasks)) {
            std::ranges::move(results, std::back_inserter(report.kernels));
        }
        // A mistyped path must not pass. One shard among several may rightly be empty.
        if (report.kernels.empty() && std::ranges::none_of(all, [](const sim::Task& task) {
                return task.is_named || sim::holds_kernel(task.settings);
            })) {
            throw std::runtime_error(
                "no kernel found: no source file under the paths defines kernel_entry or a __global__ "
                "function");
        }
        return traces::publish(std::move(report), traces::Layout::Check, publication_);
    }

private:
    [[nodiscard]] std::vector<std::vector<sim::KernelResult>> check(
        const std::vector<sim::Task>& tasks) const {
        Progress progress(tasks.size());
        return sim::check_all(tasks, jobs_,
                              [&](const sim::Task&, const auto& kernels) { progress.add_file(kernels); });
    }

    [[nodiscard]] std::vector<std::vector<sim::KernelResult>> fix_and_check(
        const std::vector<sim::Task>& tasks) const {
        std::vector<std::vector<sim::KernelResult>> results = check(tasks);
        bool changed = false;
        for (size_t i = 0; i < tasks.size(); ++i) {
            if (publication_.strict) sim::find_fixes(tasks[i].settings, results[i], true);
            changed |= apply_and_announce(results[i]);
        }
        return changed ? check(tasks) : results;
    }

    bool fix_ = false;
    std::vector<std::string> paths_;
    sim::Settings settings_;
    int jobs_ = usable_processors();
    std::optional<sim::Shard> shard_;
    traces::Publication publication_;
};

const CommandRegistration kRegistered{{"check", "Check every kernel under the paths, over many launches each",
                                       kCheckExamples, make_command<Check>}};

}  // namespace
}  // namespace aicsim::tools
