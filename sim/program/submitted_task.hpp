// What an orchestration has submitted, or a step of its runtime, as a system runs it.
#pragma once

#include <aicsim/orchestration_abi.hpp>

#include "sim/launch/simpler.hpp"
#include "sim/program/loaded_program.hpp"

namespace aicsim::sim {

// What the tasks of one rank share.
struct TaskSetting {
    models::GlobalMemory& gm;
    uint64_t sdma_workspace;
    bool may_poll;
};

struct TaskRequest {
    enum class Kind : uint8_t {
        Kernel,
        Dummy,
        Allocation,
        Graph,     // its beginning
        GraphEnd,  // it has the number of the beginning
        Access,    // by the orchestration
        Boundary,  // of a call of the orchestration
    };
    // To one element, for an Access or a predicate.
    struct Access {
        uint64_t address = 0, bytes = 0;
        bool writes = false;
        std::string_view mnemonic;
    };

    Kind kind = Kind::Boundary;
    int rank = 0;
    uint64_t number = 0;  // for a step of the runtime, that of the next task
    isa::SiteId site = 0;
    bool is_in_manual_scope = false;
    const KernelTeam* team = nullptr;
    int blocks = 0;
    bool starts_together = false;
    std::vector<abi::TaskTensor> tensors;
    std::vector<uint64_t> scalars;
    Access access;
    abi::Submission::Comparison comparison = abi::Submission::Comparison::None;
    int64_t target = 0;

    [[nodiscard]] bool has_own_number() const { return kind <= Kind::Graph; }
};

class SubmittedTask final : public models::Program, public TaskRequest {
public:
    SubmittedTask(TaskRequest request, const TaskSetting& setting)
        : TaskRequest(std::move(request)), setting_(setting) {}

    [[nodiscard]] models::Task as_task();
    [[nodiscard]] TaskLabel label() const;
    [[nodiscard]] bool was_passed_over() const { return was_passed_over_; }
    [[nodiscard]] bool was_stepped_over() const { return was_stepped_over_; }

    bool begin(models::RuntimePort& port) override;
    bool is_complete(models::RuntimePort& port) override;
    [[nodiscard]] bool may_poll() const override { return setting_.may_poll; }
    void run(const isa::CoreInfo& core) override { running_->run(core); }
    void resume(const isa::CoreInfo& core) override;
    void suspend(const isa::CoreInfo& core) override { running_->suspend(core); }

private:
    [[nodiscard]] bool predicate_holds() const;

    const TaskSetting& setting_;
    std::unique_ptr<simpler::TaskProgram> running_;  // from its first turn until it is complete
    bool was_passed_over_ = false, was_stepped_over_ = false;
};

}  // namespace aicsim::sim
