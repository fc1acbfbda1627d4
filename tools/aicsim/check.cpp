// aicsim check: every kernel under some paths, over many launches each.

#include <algorithm>
#include <set>

#include "sim/check/batch.hpp"
#include "sim/launch/build_folder.hpp"
#include "sim/launch/kernel.hpp"
#include "tools/aicsim/fix_option.hpp"
#include "tools/aicsim/progress.hpp"
#include "tools/aicsim/shared_options.hpp"

namespace aicsim::tools {
namespace {

using Count = Options::Count;
using Text = const std::string&;

constexpr int kMostShards = 1 << 16;
constexpr const char* kCheckExamples = R"(Examples:
  aicsim check kernels/
  aicsim check . --sarif aicsim.sarif --baseline accepted.json
  aicsim check . --shard 2/4 --json shard-2.json)";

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
        options.add("--min-coverage", "PERCENT",
                    "A kernel with fewer of its sites reached is incomplete. Default: 50", Count::Optional,
                    [&](Text text) { settings_.min_coverage = parse_integer(text, 0, 100); });
        add_jobs_option(options, "Kernels to check", jobs_);
        options.add("--shard", "I/N", "Check the I-th of N shares, counting from 1", Count::Optional,
                    [&](Text text) { shard_ = parse_shard(text); });
        add_report_options(options, publication_);
        add_fix_option(options, fix_);
    }

    int execute() override {
        traces::check_paths(publication_);
        traces::reserve_standard_output(publication_);
        if (fix_ && publication_.strict) settings_.repairs = sim::Repairs::WarningsToo;
        if (!publication_.html.empty()) settings_.inspection.slices_drawn = sim::kSlicesOfManyPictures;
        sim::SettingsResolver resolver(settings_);
        const std::vector<sim::Assignment> all = sim::discover(paths_, resolver);
        for (const std::string& warning : sim::idle_sections(resolver))
            fmt::print(stderr, "aicsim: warning: {}\n", warning);
        const std::vector<sim::Assignment> tasks = sim::share_of(all, shard_.value_or(sim::Shard()));
        if (fix_) fix(tasks);
        traces::CheckPublisher publisher(publication_);
        check(tasks, publisher);
        // A mistyped path must not pass. One shard among several may rightly be empty.
        if (publisher.is_empty() && std::ranges::none_of(all, [](const sim::Assignment& task) {
                return task.is_named || sim::holds_kernel(task.settings);
            })) {
            throw std::runtime_error(
                "no kernel found: no source file under the paths defines kernel_entry or a __global__ "
                "function");
        }
        return publisher.finish(shard_);
    }

private:
    void check(const std::vector<sim::Assignment>& tasks, traces::CheckPublisher& publisher) const {
        Progress progress("checking", tasks);
        sim::check_all(tasks, jobs_, [&](size_t task, std::vector<sim::KernelResult> kernels) {
            progress.hide();
            for (sim::KernelResult& kernel : kernels) {
                sim::cite_generators(kernel);
                publisher.add(kernel);
            }
            if (task + 1 == tasks.size() || tasks[task + 1].settings.file != tasks[task].settings.file)
                publisher.end_file();
            progress.add_file(kernels);
        });
    }

    // Nothing is written before every check has ended, since a file may be another's header.
    void fix(const std::vector<sim::Assignment>& tasks) const {
        std::vector<std::vector<sim::KernelResult>> results;
        {
            Progress progress("looking for fixes in", tasks);
            sim::check_all(tasks, jobs_, [&](size_t /*task*/, std::vector<sim::KernelResult> kernels) {
                progress.add_file(kernels);
                results.push_back(std::move(kernels));
            });
        }
        // Sections may have the entries of one file checked apart. Only the first one's edits are known to
        // fit it.
        std::set<std::string> changed;
        for (size_t task = 0; task < tasks.size(); ++task) {
            const std::string& file = tasks[task].settings.file;
            if (changed.contains(file))
                sim::check_all({tasks[task]}, 1,
                               [&](size_t, auto again) { results[task] = std::move(again); });
            if (apply_and_announce(results[task])) changed.insert(file);
        }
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
