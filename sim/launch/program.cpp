#include "sim/launch/program.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "aicsim/ub_window.hpp"
#include "isa/registry.hpp"
#include "sim/source/object_file.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

// No on-chip memory is this large, and no host maps anything this low that a kernel could mean.
constexpr uint64_t kOnChipAddresses = 1 << 20;

}  // namespace

Turn current_turn;

std::vector<const Entry*> CoreEntries::all() const {
    std::vector<const Entry*> entries{cube, vector};
    std::erase(entries, nullptr);
    return entries;
}

KernelProgram::KernelProgram(CoreEntries entries, models::GlobalMemory& gm) : entries_(entries), gm_(gm) {
    for (const auto& [kind, entry] :
         {std::pair(isa::CoreKind::Vector, entries.vector), {isa::CoreKind::Cube, entries.cube}}) {
        if (entry == nullptr) continue;
        Image& image = images_[isa::index_of(kind)];
        image.kernel = kernel_at(reinterpret_cast<uintptr_t>(entry->address));
        image.initial_statics.assign(image.kernel->statics.begin(), image.kernel->statics.end());
    }
}

KernelProgram::~KernelProgram() {
    current_turn = {};
    for (const Image& image : images_) {
        if (image.kernel != nullptr) std::ranges::copy(image.initial_statics, image.kernel->statics.begin());
    }
}

void KernelProgram::run(const isa::CoreInfo& core) {
    current_turn.stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    current_turn.in_simulator = false;
    cores_[core.index].stack_top = current_turn.stack_top;
    call(entries_.of(core.kind), core);
    current_turn.in_simulator = true;
    cores_.erase(core.index);
}

// A call names its instruction in a string, and a volatile or atomic read imports its hook.
bool KernelProgram::may_poll() const {
    const auto polls = [](const LoadedKernel& kernel) {
        return kernel.file->mentions("volatile_read") || kernel.file->mentions("__tsan_atomic") ||
               std::ranges::any_of(isa::all_lowerings(), [&](const isa::Lowering& lowering) {
                   return lowering.may_poll && kernel.file->mentions(lowering.name);
               });
    };
    return std::ranges::any_of(images_, [&](const Image& image) {
        if (image.kernel != nullptr && !image.kernel->may_poll) image.kernel->may_poll = polls(*image.kernel);
        return image.kernel != nullptr && *image.kernel->may_poll;
    });
}

void KernelProgram::resume(const isa::CoreInfo& core) {
    Image& image = images_[isa::index_of(core.kind)];
    if (image.resident != core.index) install_statics(image, core.index);
    const auto state = cores_.find(core.index);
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

void KernelProgram::install_statics(Image& image, int core) {
    const std::span<std::byte> statics = image.kernel->statics;
    if (const auto leaving = cores_.find(image.resident); leaving != cores_.end()) {
        leaving->second.statics.assign(statics.begin(), statics.end());
    }
    const auto arriving = cores_.find(core);
    std::ranges::copy(arriving != cores_.end() ? arriving->second.statics : image.initial_statics,
                      statics.begin());
    image.resident = core;
}

void KernelProgram::access(const PointerAccess& access) {
    const auto stop = [&](std::string_view where) {
        models::running_core::stop(
            fmt::format("the kernel crashed: it {} through a pointer {}",
                        access.kind == isa::Access::Kind::Write ? "writes" : "reads", where),
            site_of_caller(access.frame));
    };
    if (const models::Buffer* buffer = gm_.owner(access.address)) {
        if (!gm_.is_mapped(access.address, access.bytes)) stop(fmt::format("far past `{}`", buffer->name));
        models::running_core::access(
            {access.address, access.bytes, access.kind, site_of_caller(access.frame)});
        before_gm_access(*buffer, access);
    } else if (abi::is_in_ub_window(access.address)) {
        models::running_core::access(
            {access.address, access.bytes, access.kind, site_of_caller(access.frame)});
    } else if (access.address < kOnChipAddresses) {
        stop(fmt::format("to {:#x}, which is null or an on-chip address, not GM", access.address));
    } else {
        before_host_access(access);
    }
}

}  // namespace aicsim::sim
