#include <fmt/core.h>

#include "sim/launch/simpler.hpp"

namespace aicsim::sim::simpler {

bool is_entry(const Entry& entry) {
    return entry.name == "kernel_entry" && entry.parameters.size() == 1;
}

void CoreRecords::start(const Entry& entry, const isa::CoreInfo& core,
                        const std::array<uint64_t, kSlots>& words, uint64_t sdma_workspace) {
    payload = {words, &local, &global};
    local = {core.block, core.blocks};
    global = {core.subblock, sdma_workspace};
    if (!kWays.at(isa::index_of(core.arch)).programs_subblock_register)
        models::running_core::call("runtime.clear_subblockid", {}, 0);
    reinterpret_cast<void (*)(void*)>(entry.address)(&payload);
}

TaskProgram::TaskProgram(CoreEntries entries, models::GlobalMemory& gm, std::vector<Argument> arguments,
                         uint64_t sdma_workspace)
    : KernelProgram(entries, gm), arguments_(std::move(arguments)), sdma_workspace_(sdma_workspace) {
    if (arguments_.size() > kSlots)
        throw std::runtime_error(
            fmt::format("a task takes at most {} arguments, not {}", kSlots, arguments_.size()));
    for (size_t slot = 0; slot < arguments_.size(); ++slot) {
        const auto* descriptor = std::get_if<Descriptor>(&arguments_[slot]);
        words_.at(slot) = descriptor != nullptr ? reinterpret_cast<uintptr_t>(descriptor)
                                                : std::get<uint64_t>(arguments_[slot]);
    }
}

void TaskProgram::call(const Entry& entry, const isa::CoreInfo& core) {
    records_[core.actor].start(entry, core, words_, sdma_workspace_);
    records_.erase(core.actor);
}

}  // namespace aicsim::sim::simpler
