// One call of the user's orchestration, on a stack of its own so that it can wait for tasks.
#pragma once

#include "models/execution/fiber.hpp"
#include "sim/program/program_inputs.hpp"
#include "sim/program/rank_runtime.hpp"

namespace aicsim::sim {

// Each rank has its own copy of an orchestration's statics.
class RankStatics {
public:
    RankStatics() = default;
    // Leaves them as they were found.
    ~RankStatics();
    RankStatics(const RankStatics&) = delete;
    RankStatics& operator=(const RankStatics&) = delete;

    void install(const LoadedKernel& image, int rank);

private:
    struct Copies {
        int resident;
        std::vector<std::byte> initial;
        std::map<int, std::vector<std::byte>> by_rank;
    };

    std::map<const LoadedKernel*, Copies> images_;
};

class Orchestration final : public Guest {
public:
    struct Failure {
        StopCause cause;
        std::string reason;
        isa::SiteId site;
    };

    // It starts once `beginning` has ended.
    Orchestration(const LoadedProgram& program, const BoundCall& call, RankRuntime& runtime,
                  models::TaskId beginning);

    // The one that is having its turn.
    static Orchestration& current();

    // Runs it until it must wait, unless it must still.
    void resume(const models::System& system, RankStatics& statics);
    [[nodiscard]] bool has_returned() const { return fiber_.finished(); }
    [[nodiscard]] const std::optional<Failure>& failure() const { return failure_; }

    [[nodiscard]] RankRuntime& runtime() const { return runtime_; }
    [[nodiscard]] int clusters() const { return program_.chip.target.clusters; }
    void wait_for(std::optional<models::TaskId> task);
    // It is never resumed.
    void halt();

    [[nodiscard]] std::string_view noun() const override { return "orchestration"; }
    void access(const PointerAccess& access) override;
    void stop(StopCause cause, std::string reason, isa::SiteId site) override;

private:
    void run();

    const LoadedProgram& program_;
    const BoundCall& call_;
    RankRuntime& runtime_;
    std::optional<models::TaskId> awaited_;  // none once it has halted
    std::optional<Failure> failure_;
    uintptr_t stack_top_ = 0;
    models::Fiber fiber_{[this] { run(); }};
};

}  // namespace aicsim::sim
