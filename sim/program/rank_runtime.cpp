#include "sim/program/rank_runtime.hpp"

#include <fmt/format.h>

#include <cstring>

#include "sim/compile/simpler_checkout.hpp"
#include "sim/source/debug_info.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

using models::TaskId;
using TensorUse = abi::TaskTensor::Use;
using Source = Dependency::Source;

// simpler's codes.
constexpr int kInvalidArguments = 5, kTooManyToStartTogether = 7, kTensorWaitTimesOut = 8;

[[noreturn]] void refuse_task(int code, std::string_view cause) {
    throw models::Stop(StopCause::Fatal,
                       fmt::format("simpler's runtime fails with code -{}: {}", code, cause));
}

uint64_t address_of(const abi::TensorElement& element, const models::GlobalMemory& gm) {
    const abi::TaskTensor& tensor = element.tensor;
    uint64_t index = tensor.first;
    for (uint32_t axis = 0; axis < std::min(element.rank, abi::TaskTensor::kMostAxes); ++axis)
        index += uint64_t{element.indices[axis]} * tensor.strides[axis];
    const uint64_t address = tensor.address + index * tensor.element_bytes;
    if (tensor.element_bytes == 0 || gm.owner(address) != gm.owner(tensor.address) ||
        !gm.holds({isa::Space::Gm, address, tensor.element_bytes}))
        throw models::Stop(
            StopCause::Fatal,
            fmt::format("the orchestration names element {} of a tensor whose buffer ends before it", index));
    return address;
}

// Without those in simpler's headers and in ours.
std::vector<uintptr_t> users_callers(isa::SiteId site) {
    std::vector<uintptr_t> stack = stack_of(site);
    stack.erase(stack.begin(), std::ranges::find_if(stack, [](uintptr_t address) {
                    const LoadedKernel& image = *kernel_at(address);
                    return std::ranges::any_of(image.debug->frames_at(address - image.base),
                                               [](const Frame& frame) { return !frame.file->is_library; });
                }));
    return stack;
}

}  // namespace

RankRuntime::RankRuntime(LoadedProgram& program, DependencyGraph& graph, models::System& system,
                         models::GlobalMemory& gm, int rank)
    : program_(program),
      graph_(graph),
      system_(system),
      rank_(rank),
      builds_on_host_(program.description.runtime == kHostBuildGraph),
      setting_{gm, gm.allocate("sdma_workspace", simpler::kSdmaWorkspaceBytes).address, program.may_poll()},
      heap_(gm) {}

TaskId RankRuntime::add(TaskRequest request, std::vector<Dependency> dependencies) {
    request.rank = rank_;
    if (request.kind != TaskRequest::Kind::GraphEnd) request.number = by_number_.size();
    if (latest_step_) dependencies.push_back({*latest_step_, Source::Sequence});
    if (open_graph_) dependencies.push_back({open_graph_->beginning, Source::Sequence});
    const TaskId id = graph_.add(system_, std::move(request), setting_, std::move(dependencies));
    (open_graph_ ? open_graph_->members : members_).push_back({id, Source::Sequence});
    heap_.note_task(id);
    return id;
}

TaskId RankRuntime::begin_call(size_t program, const std::vector<TaskId>& after) {
    chip_program_ = program;
    std::vector<Dependency> earlier;
    earlier.reserve(after.size());
    for (const TaskId end : after) earlier.push_back({end, Source::Sequence});
    heap_.begin_scope(0);
    return *(latest_step_ = add({}, std::move(earlier)));
}

TaskId RankRuntime::end_call() {
    while (!scopes_.empty()) end_scope(0);
    end_graph_unless_inside(0);
    heap_.end_scope();
    writers_ = {};
    return *(latest_step_ = add({}, std::exchange(members_, {})));
}

void RankRuntime::begin_scope(bool is_manual, isa::SiteId site) {
    end_graph_unless_inside(site);
    if (is_in_manual_scope() && !is_manual)
        refuse_task(kInvalidArguments, "an automatic scope lies inside a manual one");
    scopes_.push_back(is_manual);
    // On the host nothing is reclaimed before the call ends.
    if (!builds_on_host_) heap_.begin_scope(site);
}

void RankRuntime::end_scope(isa::SiteId site) {
    end_graph_unless_inside(site);
    if (scopes_.empty()) refuse_task(kInvalidArguments, "a scope ends that has not begun");
    scopes_.pop_back();
    if (!builds_on_host_) heap_.end_scope();
}

TaskId RankRuntime::task_numbered(uint64_t number) const {
    if (number >= by_number_.size())
        refuse_task(kInvalidArguments, "a dependency is not the id of a task that has been submitted");
    return by_number_[number];
}

void RankRuntime::add_kernels(const abi::Submission& submission, TaskRequest& request) {
    request.team = &program_.team(chip_program_, std::to_array(submission.kernels));
    request.blocks = submission.blocks;
    request.starts_together = submission.starts_together;
    if (request.blocks < 1)
        refuse_task(kInvalidArguments, fmt::format("a task has {} blocks", request.blocks));
    if (const int places = program_.chip.target.places(request.team->kind);
        request.starts_together && request.blocks > places) {
        refuse_task(kTooManyToStartTogether,
                    fmt::format("{} blocks are to start together, and the chip has room for {}",
                                request.blocks, places));
    }
    if (submission.tensor_count + submission.scalar_count > simpler::kSlots)
        refuse_task(kInvalidArguments, "a task has too many arguments");
    if (submission.comparison == abi::Submission::Comparison::None) return;
    request.access = {address_of(submission.operand, setting_.gm), submission.operand.tensor.element_bytes,
                      false, "set_predicate"};
    request.comparison = submission.comparison;
    request.target = submission.target;
}

void RankRuntime::find_producers(const abi::TaskTensor& tensor, int argument, bool rewrites,
                                 std::vector<Dependency>& found) {
    writers_.find(tensor, rewrites, [&](TaskId writer) {
        found.push_back({writer, Source::Writer, argument});
    });
}

std::vector<Dependency> RankRuntime::dependencies_of(const abi::Submission& submission) {
    std::vector<Dependency> found;
    for (const uint64_t number : std::span(submission.dependencies, submission.dependency_count))
        found.push_back({task_numbered(number), Source::Explicit});
    for (int i = 0; i < static_cast<int>(submission.tensor_count) && !is_in_manual_scope(); ++i) {
        const abi::TaskTensor& tensor = submission.tensors[i];
        if (tensor.use == TensorUse::NewOutput) continue;
        if (tensor.creator != abi::kNoTask)
            found.push_back({task_numbered(tensor.creator), Source::Creator, i});
        if (!tensor.is_manual && (tensor.use == TensorUse::Input || tensor.use == TensorUse::InOut))
            find_producers(tensor, i, tensor.use == TensorUse::InOut, found);
    }
    std::erase_if(found, [&](const Dependency& one) {
        const TaskPair edge{graph_[one.earlier].number, by_number_.size()};
        if (dropped_edges.contains(edge)) edges_found.insert(edge);
        return edges_found.contains(edge);
    });
    return found;
}

void RankRuntime::allocate_outputs(abi::Submission& submission, isa::SiteId site) {
    int outputs = 0;
    for (abi::TaskTensor& tensor : std::span(submission.tensors, submission.tensor_count)) {
        if (tensor.use != TensorUse::NewOutput) continue;
        std::string name = fmt::format("task{}.out{}", by_number_.size(), outputs++);
        if (system_.options().devices > 1) name += fmt::format(" (rank {})", rank_);
        tensor.address = heap_.allocate(std::move(name), tensor.bytes, site).address;
        tensor.creator = by_number_.size();
        for (uint64_t at = 0; tensor.initial_value != 0 && at < tensor.bytes; at += tensor.element_bytes)
            std::memcpy(reinterpret_cast<void*>(tensor.address + at), &tensor.initial_value,
                        tensor.element_bytes);
    }
}

void RankRuntime::note_late_use(uint64_t address, TaskId task) {
    const OutputHeap::Output* output = heap_.find(address);
    if (output != nullptr && output->is_out_of_scope)
        ++late_uses_.try_emplace(output->created_at, LateUse{task, output}).first->second.count;
}

void RankRuntime::register_writes(const std::vector<abi::TaskTensor>& tensors, TaskId task) {
    for (const abi::TaskTensor& tensor : tensors) {
        if (!tensor.is_manual && (tensor.use == TensorUse::InOut || tensor.use == TensorUse::Output))
            writers_.add(tensor, task);
    }
}

uint64_t RankRuntime::submit(abi::Submission& submission, isa::SiteId site) {
    using Kind = abi::Submission::Kind;
    end_graph_unless_inside(submission.kind == Kind::Graph ? 0 : site);
    if (submission.error != nullptr) refuse_task(kInvalidArguments, submission.error);
    const std::span tensors(submission.tensors, submission.tensor_count);
    if (submission.kind == Kind::Allocation &&
        (tensors.empty() || submission.scalar_count > 0 ||
         std::ranges::count(tensors, TensorUse::NewOutput, &abi::TaskTensor::use) != std::ssize(tensors)))
        refuse_task(kInvalidArguments, "alloc_tensors takes one TensorCreateInfo or more, and nothing else");

    TaskRequest request{.kind = static_cast<TaskRequest::Kind>(submission.kind),
                        .rank = rank_,
                        .number = by_number_.size(),
                        .site = site,
                        .is_in_manual_scope = is_in_manual_scope()};
    if (submission.kind == Kind::Kernel) add_kernels(submission, request);
    std::vector<Dependency> dependencies = dependencies_of(submission);
    allocate_outputs(submission, site);
    request.tensors.assign(tensors.begin(), tensors.end());
    request.scalars.assign(submission.scalars, submission.scalars + submission.scalar_count);
    if (last_number == by_number_.size()) {
        kept_back.emplace(std::move(request), std::move(dependencies));
        return *last_number;
    }

    const TaskId id = add(std::move(request), std::move(dependencies));
    by_number_.push_back(id);
    for (const abi::TaskTensor& tensor : tensors) note_late_use(tensor.address, id);
    if (submission.kind == Kind::Graph) {
        open_graph_ = OpenGraph{id, users_callers(site), {}, std::exchange(writers_, {})};
    } else if (!is_in_manual_scope()) {
        register_writes(graph_[id].tensors, id);
    }
    return graph_[id].number;
}

void RankRuntime::end_graph_unless_inside(isa::SiteId site) {
    if (!open_graph_) return;
    const std::vector<uintptr_t> stack = stack_of(site);
    if (site != 0 && !std::ranges::search(stack, open_graph_->callers).empty()) return;
    OpenGraph ended = *std::exchange(open_graph_, std::nullopt);
    const SubmittedTask& beginning = graph_[ended.beginning];
    ended.members.push_back({ended.beginning, Source::Sequence});
    const TaskId end =
        add({.kind = TaskRequest::Kind::GraphEnd, .number = beginning.number, .site = beginning.site},
            std::move(ended.members));
    // To the rest of the program the graph is one task.
    by_number_[beginning.number] = end;
    writers_ = std::move(ended.outer_writers);
    if (!beginning.is_in_manual_scope) register_writes(beginning.tensors, end);
}

std::optional<TaskId> RankRuntime::access(const abi::TensorElement& element, bool writes, isa::SiteId site,
                                          uint64_t& address) {
    end_graph_unless_inside(site);
    address = address_of(element, setting_.gm);
    std::vector<Dependency> producers;
    if (element.tensor.creator != abi::kNoTask)
        producers.push_back({task_numbered(element.tensor.creator), Source::Creator});
    find_producers(element.tensor, -1, false, producers);
    for (size_t i = producers.size(); writes && i-- > 0;) {
        for (const TaskId consumer : graph_.consumers_of(producers[i].earlier))
            producers.push_back({consumer, Source::Sequence});
    }
    const auto runs_later = [&](const Dependency& one) {
        return graph_[one.earlier].kind != TaskRequest::Kind::Allocation;
    };
    if (builds_on_host_ && std::ranges::any_of(producers, runs_later))
        refuse_task(
            kTensorWaitTimesOut,
            "host_build_graph runs no task before the orchestration ends, so this cannot wait for one");
    return access(
        {address, element.tensor.element_bytes, writes, writes ? "set_tensor_data" : "get_tensor_data"}, site,
        std::move(producers));
}

std::optional<TaskId> RankRuntime::access(const TaskRequest::Access& access, isa::SiteId site,
                                          std::vector<Dependency> dependencies) {
    if (!setting_.gm.prepare({isa::Space::Gm, access.address, access.bytes}, isa::Type::U8, true))
        throw models::Stop(StopCause::Crash, fmt::format("the orchestration crashed: it reaches past `{}`",
                                                         setting_.gm.owner(access.address)->name));
    if (builds_on_host_) return std::nullopt;
    latest_step_ =
        add({.kind = TaskRequest::Kind::Access, .site = site, .access = access}, std::move(dependencies));
    note_late_use(access.address, *latest_step_);
    return latest_step_;
}

}  // namespace aicsim::sim
