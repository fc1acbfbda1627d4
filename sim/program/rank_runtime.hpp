// A stand-in for both of simpler's runtimes on one device: it turns what an orchestration asks for into tasks
// and their dependencies. Everything throws Stop where the real one reports a fatal error.
#pragma once

#include "sim/program/dependency_graph.hpp"
#include "sim/program/output_heap.hpp"
#include "sim/program/writer_map.hpp"

namespace aicsim::sim {

// Two tasks of a rank, by their numbers.
using TaskPair = std::pair<uint64_t, uint64_t>;

class RankRuntime {
public:
    // A tensor that is used after its scope. One stands for all that were allocated at the same place.
    struct LateUse {
        models::TaskId task;
        const OutputHeap::Output* output;
        uint64_t count = 0;
    };

    RankRuntime(LoadedProgram& program, DependencyGraph& graph, models::System& system,
                models::GlobalMemory& gm, int rank);

    models::TaskId begin_call(size_t program, const std::vector<models::TaskId>& after);
    models::TaskId end_call();

    // Fills in the addresses of new outputs, and gives the task's number.
    uint64_t submit(abi::Submission& submission, isa::SiteId site);
    void begin_scope(bool is_manual, isa::SiteId site);
    void end_scope(isa::SiteId site);
    // Both give the task that the orchestration must wait for, if any, before it makes the access.
    std::optional<models::TaskId> access(const abi::TensorElement& element, bool writes, isa::SiteId site,
                                         uint64_t& address);
    std::optional<models::TaskId> access(const TaskRequest::Access& access, isa::SiteId site,
                                         std::vector<Dependency> dependencies = {});

    void reclaim() { heap_.reclaim(system_); }
    [[nodiscard]] const std::map<isa::SiteId, LateUse>& late_uses() const { return late_uses_; }
    [[nodiscard]] const TaskSetting& setting() const { return setting_; }

    std::set<TaskPair> dropped_edges, edges_found;  // the latter are among the former
    // This task is kept back, with what it depends on, and the orchestration is to go no further.
    std::optional<uint64_t> last_number;
    std::optional<std::pair<TaskRequest, std::vector<Dependency>>> kept_back;

private:
    struct OpenGraph {
        models::TaskId beginning;
        std::vector<uintptr_t> callers;  // from the user's call of rt_submit_graph outwards
        std::vector<Dependency> members;
        WriterMap outer_writers;
    };

    [[nodiscard]] bool is_in_manual_scope() const { return !scopes_.empty() && scopes_.back(); }
    [[nodiscard]] models::TaskId task_numbered(uint64_t number) const;
    void add_kernels(const abi::Submission& submission, TaskRequest& request);
    void find_producers(const abi::TaskTensor& tensor, int argument, bool rewrites,
                        std::vector<Dependency>& found);
    [[nodiscard]] std::vector<Dependency> dependencies_of(const abi::Submission& submission);
    void allocate_outputs(abi::Submission& submission, isa::SiteId site);
    void note_late_use(uint64_t address, models::TaskId task);
    void register_writes(const std::vector<abi::TaskTensor>& tensors, models::TaskId task);
    models::TaskId add(TaskRequest request, std::vector<Dependency> dependencies);
    // Nothing marks the end of a graph's body, but the call that runs it is then no longer on the stack.
    void end_graph_unless_inside(isa::SiteId site);

    LoadedProgram& program_;
    DependencyGraph& graph_;
    models::System& system_;
    int rank_;
    bool builds_on_host_;  // it orchestrates to the end before any task runs
    TaskSetting setting_;
    OutputHeap heap_;
    std::vector<models::TaskId> by_number_;
    std::map<isa::SiteId, LateUse> late_uses_;

    // Of the current call.
    size_t chip_program_ = 0;
    std::optional<models::TaskId> latest_step_;  // of the orchestration, which all that it does later follows
    std::vector<Dependency> members_;
    std::vector<bool> scopes_;  // whether each is manual
    WriterMap writers_;
    std::optional<OpenGraph> open_graph_;
};

}  // namespace aicsim::sim
