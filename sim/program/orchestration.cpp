#include "sim/program/orchestration.hpp"

#include <fmt/format.h>

#include "sim/source/site_table.hpp"

namespace aicsim::sim {

RankStatics::~RankStatics() {
    for (const auto& [image, copies] : images_) std::ranges::copy(copies.initial, image->statics.begin());
}

void RankStatics::install(const LoadedKernel& image, int rank) {
    const std::span<std::byte> statics = image.statics;
    if (!images_.contains(&image)) images_[&image] = {rank, {statics.begin(), statics.end()}};
    Copies& copies = images_[&image];
    if (copies.resident == rank) return;
    copies.by_rank[std::exchange(copies.resident, rank)].assign(statics.begin(), statics.end());
    std::ranges::copy(copies.by_rank.try_emplace(rank, copies.initial).first->second, statics.begin());
}

Orchestration::Orchestration(const LoadedProgram& program, const BoundCall& call, RankRuntime& runtime,
                             models::TaskId beginning)
    : program_(program), call_(call), runtime_(runtime), awaited_(beginning) {}

Orchestration& Orchestration::current() {
    return static_cast<Orchestration&>(*current_turn.program);
}

void Orchestration::run() {
    const LoadedProgram::Orchestrator& code = program_.orchestrator(call_.program);
    const abi::OrchestrationCall arguments{code.entry,
                                           code.config,
                                           call_.tensors.data(),
                                           call_.scalars.data(),
                                           static_cast<uint32_t>(call_.tensors.size()),
                                           static_cast<uint32_t>(call_.scalars.size())};
    current_turn.stack_top = stack_top_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    current_turn.in_simulator = false;
    std::string thrown = "the orchestration threw an exception";
    try {
        return reinterpret_cast<decltype(&aicsim_orchestrate)>(code.adapter)(&arguments);
    } catch (const std::exception& error) {
        thrown += fmt::format(": {}", error.what());
    } catch (...) {
    }
    stop(StopCause::Crash, std::move(thrown), 0);
}

void Orchestration::resume(const models::System& system, RankStatics& statics) {
    if (has_returned() || !awaited_ || !system.has_ended(*awaited_)) return;
    const LoadedKernel& image = *program_.orchestrator(call_.program).image;
    statics.install(image, call_.rank);
    current_turn = {this, stack_top_, reinterpret_cast<uintptr_t>(image.image.data()), image.image.size(),
                    true};
    fiber_.resume();
    current_turn = {};
}

void Orchestration::wait_for(std::optional<models::TaskId> task) {
    if (!task) return;
    awaited_ = task;
    fiber_.suspend();
}

void Orchestration::halt() {
    awaited_.reset();
    fiber_.suspend();
}

void Orchestration::access(const PointerAccess& access) {
    if (runtime_.setting().gm.owner(access.address) == nullptr) return;
    const bool writes = access.kind == isa::Access::Kind::Write || access.kind == isa::Access::Kind::Atomic;
    wait_for(runtime_.access({access.address, access.bytes, writes, writes ? "store" : "load"},
                             site_of_caller(access.frame)));
}

void Orchestration::stop(StopCause cause, std::string reason, isa::SiteId site) {
    failure_ = {cause, std::exchange(reason, {}), site};
    halt();
}

}  // namespace aicsim::sim
