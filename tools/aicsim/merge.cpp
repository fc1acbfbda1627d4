// aicsim merge
#include "traces/merge.hpp"

#include "sim/result_json.hpp"
#include "tools/aicsim/shared_options.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kMergeExamples = R"(Examples:
  aicsim merge shard-*.json --sarif aicsim.sarif --baseline aicsim-baseline.json)";

class Merge : public Command {
public:
    void describe(Options& options) override {
        options.list("reports", "REPORT.json", "What --json wrote", paths_, Options::Count::AtLeastOne);
        add_report_options(options, publication_);
    }

    int execute() override {
        traces::check_paths(publication_);
        traces::reserve_standard_output(publication_);
        std::vector<sim::Report> reports;
        reports.reserve(paths_.size());
        for (const std::string& path : paths_) reports.push_back(sim::read_report(path));
        sim::Report merged = traces::merge(std::move(reports));
        if (merged.kernels.empty()) throw std::runtime_error("the reports hold no kernel");
        traces::sort_kernels(merged.kernels);
        traces::CheckPublisher publisher(publication_);
        for (sim::KernelResult& kernel : merged.kernels) publisher.add(std::move(kernel));
        return publisher.finish(merged.shard);
    }

private:
    std::vector<std::string> paths_;
    traces::Publication publication_;
};

const CommandRegistration kRegistered{
    {"merge", "Join the reports of shards", kMergeExamples, make_command<Merge>}};

}  // namespace
}  // namespace aicsim::tools
