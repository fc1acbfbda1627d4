#include "sim/launch/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "aicsim/ub_window.hpp"
#include "isa/registry.hpp"
#include "sim/compile/object_file.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

// No on-chip memory is this large, and no host maps anything this low that a kernel could mean.
constexpr uint64_t kOnChipAddresses = 1 << 20;

}  // namespace

Turn current_turn;

std::vector<const Entry*> CoreEntries::all() const {
    std::vector<const Entry*> entries{cube, vector, second_vector.value_or(nullptr)};
    std::erase(entries, nullptr);
    return entries;
}

isa::LaunchKind CoreEntries::kind() const {
    if (second_vector || (cube != nullptr && vector != nullptr)) return isa::LaunchKind::Mixed;
    return cube != nullptr ? isa::LaunchKind::Cube : isa::LaunchKind::Vector;
}

CoreEntries CoreEntries::as_declared() const {
    if (cube == nullptr || vector == nullptr || cube->kind != vector->kind) return *this;
    if (!cube->kind && cube->is_idle) return {.vector = vector};
    if (cube->kind == isa::LaunchKind::Cube || (!cube->kind && vector->is_idle)) return {.cube = cube};
    return vector->kind == isa::LaunchKind::Vector ? CoreEntries{.vector = vector} : *this;
}

models::Build CoreEntries::build() const {
    const Entry& entry = *all().front();
    models::Build build = kernel_at(reinterpret_cast<uintptr_t>(entry.address))->compiled.build;
    build.is_declared_without_scheduler = !entry.has_scheduler;
    build.has_one_vector_core = entry.has_one_vector_core;
    build.is_for_one_kind_of_core &= !entry.kind;
    return build;
}

KernelProgram::KernelProgram(CoreEntries entries, models::GlobalMemory& gm) : entries_(entries), gm_(gm) {
    // Never destroyed, as the kernels are never unloaded.
    static auto& residences = *new std::map<const LoadedKernel*, Residence>;
    for (const Entry* entry : entries.all()) {
        const LoadedKernel* kernel = kernel_at(reinterpret_cast<uintptr_t>(entry->address));
        const auto [known, is_new] = residences.try_emplace(kernel);
        if (is_new) known->second.initial_statics.assign(kernel->statics.begin(), kernel->statics.end());
        images_.push_back({entry, kernel, &known->second});
    }
}

KernelProgram::~KernelProgram() {
    current_turn = {};
    for (const Image& image : images_) {
        if (image.residence->program != this) continue;
        std::ranges::copy(image.residence->initial_statics, image.kernel->statics.begin());
        image.residence->program = nullptr;
    }
}

void KernelProgram::run(const isa::CoreInfo& core) {
    const Entry* entry = entries_.of(core);
    if (entry == nullptr || core.is_left_idle()) return;
    current_turn.stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    current_turn.in_simulator = false;
    cores_[core.actor].stack_top = current_turn.stack_top;
    call(*entry, core);
    current_turn.in_simulator = true;
    cores_.erase(core.actor);
}

// A call names its instruction in a string, a volatile or atomic read imports its hook, and a pointer to UB
// is made by a function of ours.
bool CoreEntries::may_poll() const {
    const auto polls = [](const LoadedKernel& kernel) {
        return kernel.file->mentions("volatile_read") || kernel.file->mentions("__tsan_atomic") ||
               kernel.file->has_function("UbAddress") ||
               std::ranges::any_of(isa::all_lowerings(), [&](const isa::Lowering& lowering) {
                   return lowering.may_poll && kernel.file->mentions(lowering.name);
               });
    };
    return std::ranges::any_of(all(), [&](const Entry* entry) {
        const LoadedKernel& kernel = *kernel_at(reinterpret_cast<uintptr_t>(entry->address));
        if (!kernel.may_poll) kernel.may_poll = polls(kernel);
        return *kernel.may_poll;
    });
}

bool KernelProgram::may_poll() const {
    return entries_.may_poll();
}

void KernelProgram::resume(const isa::CoreInfo& core) {
    const auto found = std::ranges::find(images_, entries_.of(core), &Image::entry);
    if (found == images_.end()) return;
    const Image& image = *found;
    if (image.residence->program != this || image.residence->actor != core.actor)
        install_statics(image, core.actor);
    const auto state = cores_.find(core.actor);
    current_turn = {this,
                    state != cores_.end() ? state->second.stack_top : 0,
                    reinterpret_cast<uintptr_t>(image.kernel->image.data()),
                    image.kernel->image.size(),
                    true,
                    true,
                    core.block};
}

void KernelProgram::suspend(const isa::CoreInfo& /*core*/) {
    current_turn = {};
}

void KernelProgram::install_statics(const Image& image, isa::ActorId actor) {
    const std::span<std::byte> statics = image.kernel->statics;
    Residence& residence = *image.residence;
    if (residence.program != nullptr) {
        const auto leaving = residence.program->cores_.find(residence.actor);
        if (leaving != residence.program->cores_.end())
            leaving->second.statics.assign(statics.begin(), statics.end());
    }
    const auto arriving = cores_.find(actor);
    std::ranges::copy(arriving != cores_.end() ? arriving->second.statics : residence.initial_statics,
                      statics.begin());
    residence.program = this;
    residence.actor = actor;
}

void KernelProgram::access(const PointerAccess& access) {
    const auto crash = [&](std::string_view where) {
        stop(models::StopCause::Crash,
             fmt::format("the kernel crashed: it {} through a pointer {}",
                         access.kind == isa::Access::Kind::Write ? "writes" : "reads", where),
             site_of_caller(access.frame));
    };
    if (const models::Buffer* buffer = gm_.owner(access.address)) {
        if (!gm_.is_mapped(access.address, access.bytes)) crash(fmt::format("far past `{}`", buffer->name));
        models::running_core::access(
            {access.address, access.bytes, access.kind, site_of_caller(access.frame)});
        before_gm_access(*buffer, access);
    } else if (abi::is_in_ub_window(access.address)) {
        models::running_core::access(
            {access.address, access.bytes, access.kind, site_of_caller(access.frame)});
    } else if (access.address < kOnChipAddresses) {
        crash(fmt::format("to {:#x}, which is null or an on-chip address, not GM", access.address));
    } else {
        before_host_access(access);
    }
}

}  // namespace aicsim::sim
