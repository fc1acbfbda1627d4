#include <fmt/format.h>

#include "sim/launch/simpler.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim::simpler {

bool is_entry(const Entry& entry) {
    return entry.name == "kernel_entry" && entry.parameters.size() == 1;
}

void CoreRecords::start(const Entry& entry, const isa::CoreInfo& core,
                        const std::array<uint64_t, kSlots>& words, uint64_t sdma_workspace,
                        Completions* completions) {
    arguments = words;
    local_address = &local;
    global_address = &global;
    local = {core.block, core.blocks};
    if (completions != nullptr) {
        local = {core.block,
                 core.blocks,
                 &completions->count,
                 &completions->error,
                 completions->entries.data(),
                 completions->entries.size(),
                 0};
    }
    global_layout = &Layout::of_global_context(entry);
    global = global_layout->place_context(core.subblock, sdma_workspace);
    if (!kWays.at(isa::index_of(core.arch)).programs_subblock_register)
        models::running_core::call("runtime.clear_subblockid", {}, 0);
    reinterpret_cast<void (*)(void*)>(entry.address)(this);
}

void CoreRecords::check_read(const PointerAccess& access) const {
    if (const auto offset = offset_in(global, access.address))
        return global_layout->check_read(*offset, access);
    if (!offset_in(past_arguments, access.address) && !offset_in(past_local, access.address)) return;
    models::running_core::stop(
        models::StopCause::Unsupported,
        fmt::format("unsupported: the kernel reads past {}, as for another revision of simpler",
                    offset_in(past_local, access.address) ? "its `LocalContext`" : "the 50 slots of `args`"),
        site_of_caller(access.frame));
}

TaskProgram::TaskProgram(CoreEntries entries, models::GlobalMemory& gm,
                         const std::vector<Argument>& arguments, uint64_t sdma_workspace)
    : KernelProgram(entries, gm),
      layout_(Layout::of_tensor(*entries.all().front())),
      sdma_workspace_(sdma_workspace) {
    if (arguments.size() > kSlots)
        throw std::runtime_error(
            fmt::format("a task takes at most {} arguments, not {}", kSlots, arguments.size()));
    tensors_.reserve(arguments.size());
    for (size_t slot = 0; slot < arguments.size(); ++slot) {
        const auto* descriptor = std::get_if<Descriptor>(&arguments[slot]);
        words_.at(slot) =
            descriptor != nullptr
                ? reinterpret_cast<uintptr_t>(&tensors_.emplace_back(layout_.place(*descriptor)))
                : std::get<uint64_t>(arguments[slot]);
    }
}

void TaskProgram::before_host_access(const PointerAccess& access) {
    if (access.kind == isa::Access::Kind::Write) return;
    const uint64_t offset = access.address - reinterpret_cast<uintptr_t>(tensors_.data());
    if (offset < tensors_.size() * sizeof(Record)) return layout_.check_read(offset % sizeof(Record), access);
    for (const auto& [actor, records] : records_) records.check_read(access);
}

void TaskProgram::call(const Entry& entry, const isa::CoreInfo& core) {
    Completions completions;
    records_[core.actor].start(entry, core, words_, sdma_workspace_, &completions);
    records_.erase(core.actor);
    if (completions.count == 0 && completions.error == 0) return;

    current_turn.in_simulator = true;
    const auto listed =
        std::span(completions.entries).first(std::min<size_t>(completions.count, completions.entries.size()));
    const auto is_unknown = [](const Completions::Entry& one) {
        return one.type != Completions::kCounter && one.type != Completions::kSdmaRecord;
    };
    if (completions.error != 0) {
        stop(models::StopCause::Fatal,
             fmt::format("the kernel's deferred completion failed with code {}", completions.error), 0);
    }
    if (std::ranges::any_of(listed, is_unknown))
        stop(models::StopCause::Unsupported,
             "unsupported: a deferred completion that is no counter or SDMA transfer", 0);
    for (const Completions::Entry& awaited : listed) {
        if (awaited.type == Completions::kCounter) awaited_counters_.push_back(awaited);
    }
    models::running_core::call("runtime.await_transfers", {}, 0);
}

}  // namespace aicsim::sim::simpler
