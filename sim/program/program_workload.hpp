// A whole program as a simulation takes it: each call's orchestration, run as far as its tasks allow.
#pragma once

#include "sim/program/orchestration.hpp"
#include "sim/workload.hpp"

namespace aicsim::sim {

class ProgramWorkload final : public Workload, public models::Observer {
public:
    // Called for each rank's runtime before it is used.
    using Preparation = std::function<void(int rank, RankRuntime& runtime)>;

    ProgramWorkload(LoadedProgram& program, const ProgramInputs& inputs, models::GlobalMemory& gm,
                    Preparation prepare);

    void feed(models::System& system) override;
    [[nodiscard]] TaskLabel label_of(models::TaskId task) const override { return graph_[task].label(); }
    [[nodiscard]] std::string title_of(models::TaskId task) const override;
    [[nodiscard]] isa::SiteId submitted_at(models::TaskId task) const override { return graph_[task].site; }
    [[nodiscard]] bool depends_on(models::TaskId later, models::TaskId earlier) const override {
        return graph_.ancestors_of(later)[isa::index_of(earlier)];
    }
    [[nodiscard]] bool is_closed() const override { return failure() == nullptr && !may_lack_values(); }
    void advise(const TaskConflict& conflict, Finding& finding) const override;
    void review(Finding& finding) const override;

    // It needs to watch only where values may be made up.
    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::Any};
    }
    void on_step(const models::Step& step) override;

    [[nodiscard]] const DependencyGraph& graph() const { return graph_; }
    [[nodiscard]] const std::deque<RankRuntime>& runtimes() const { return runtimes_; }
    // That of the first orchestration to fail.
    [[nodiscard]] const Orchestration::Failure* failure() const;
    // These two are as the latest feed found them.
    [[nodiscard]] isa::SiteId first_made_up_value() const { return first_made_up_value_; }
    [[nodiscard]] bool is_ready(const RankRuntime& runtime) const { return ready_.contains(&runtime); }

private:
    struct Device {
        std::deque<size_t> calls;  // that have yet to end
        std::optional<Orchestration> running;
    };

    // False if it can get no further for now.
    bool go_on(int number);
    [[nodiscard]] bool may_lack_values() const;

    LoadedProgram& program_;
    const ProgramInputs& inputs_;
    models::GlobalMemory& gm_;
    Preparation prepare_;
    models::System* system_ = nullptr;
    DependencyGraph graph_;
    RankStatics statics_;
    std::deque<RankRuntime> runtimes_;
    std::deque<Device> ranks_;
    std::vector<std::optional<models::TaskId>> ends_;  // of the calls
    size_t tasks_seen_ = 0;
    bool has_stepped_over_ = false;  // or will
    isa::SiteId first_made_up_value_ = 0;
    std::vector<bool> is_steered_;  // by id: it took an address or a branch from data that may be made up
    std::set<const RankRuntime*> ready_;  // whose kept-back task has all its dependencies
};

}  // namespace aicsim::sim
