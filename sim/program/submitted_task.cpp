#include "sim/program/submitted_task.hpp"

#include <cstring>

#include "sim/program/tensor_geometry.hpp"

namespace aicsim::sim {

models::Task SubmittedTask::as_task() {
    models::Task task{
        .program = this, .blocks = 0, .device = rank, .starts_together = starts_together, .number = number};
    if (team == nullptr) return task;
    task.kind = team->kind;
    task.blocks = blocks;
    task.build = team->build;
    task.code = team->code;
    return simpler::kRuntime.applied_to(task);
}

TaskLabel SubmittedTask::label() const {
    constexpr std::array kNames{"",      "dummy task",    "alloc_tensors", "graph",
                                "graph", "orchestration", "orchestration"};
    return {number, team != nullptr ? team->name : kNames.at(isa::index_of(kind)), rank};
}

bool SubmittedTask::predicate_holds() const {
    uint64_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const void*>(access.address), access.bytes);
    // The runtime takes any element for a signed integer.
    const uint64_t unused = 64 - 8 * access.bytes;
    const int64_t value = static_cast<int64_t>(bits << unused) >> unused;
    const std::array outcomes{true,           value == target, value != target, value > target,
                              value < target, value >= target, value <= target};
    return outcomes.at(isa::index_of(comparison));
}

bool SubmittedTask::begin(models::RuntimePort& port) {
    if (access.bytes > 0) {
        port.access({.region = {isa::Space::Gm, access.address, access.bytes},
                     .kind = access.writes ? isa::Access::Kind::Write : isa::Access::Kind::Read},
                    site, access.mnemonic);
    }
    if (team == nullptr) return false;
    was_passed_over_ = access.bytes > 0 && !predicate_holds();
    was_stepped_over_ = !was_passed_over_ && team->obstacle != nullptr;
    return !was_passed_over_ && !was_stepped_over_;
}

void SubmittedTask::resume(const isa::CoreInfo& core) {
    if (!running_) {
        std::vector<simpler::TaskProgram::Argument> arguments;
        arguments.reserve(tensors.size() + scalars.size());
        for (const abi::TaskTensor& tensor : tensors) arguments.emplace_back(descriptor_of(tensor));
        arguments.insert(arguments.end(), scalars.begin(), scalars.end());
        running_ = std::make_unique<simpler::TaskProgram>(team->entries, setting_.gm, arguments,
                                                          setting_.sdma_workspace);
    }
    running_->resume(core);
}

bool SubmittedTask::is_complete(models::RuntimePort& port) {
    std::erase_if(running_->awaited_counters(), [&](const simpler::Completions::Entry& counter) {
        const isa::Region word(isa::Space::Gm, counter.address, sizeof counter.expected);
        if (!setting_.gm.prepare(word, isa::Type::I32, true))
            throw models::Stop(StopCause::Crash,
                               "the task's completion waits for a counter that lies in no tensor");
        if (*reinterpret_cast<const uint32_t*>(counter.address) < counter.expected) return false;
        port.acquire(word);
        return true;
    });
    if (!running_->awaited_counters().empty()) return false;
    running_.reset();
    return true;
}

}  // namespace aicsim::sim
