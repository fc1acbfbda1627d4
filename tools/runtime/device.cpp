#include "tools/runtime/device.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "acl/acl.h"
#include "aicsim/launch.hpp"

namespace aicsim::runtime {
namespace {

using traces::kCannotJudge;

pid_t owner = 0;
isa::Arch loaded_arch = isa::kDefaultArch;
// The chip that a build has named, for each target.
std::array<std::optional<std::string>, isa::kArchs.size()> built_for;

Options options_from_environment() {
    const char* text = std::getenv("AICSIM_OPTIONS");
    return parse_options(text != nullptr ? text : "");
}

// Calling exit again replaces the status, and glibc still runs the handlers that are left.
void close_journal(int status, void* /*unused*/) {
    if (getpid() != owner) return;
    int verdict = kCannotJudge;
    try {
        const std::lock_guard lock(simulator_mutex());
        verdict = Device::instance().journal.close();
    } catch (const std::exception& error) {
        fmt::print(stderr, "aicsim: {}\n", error.what());
    }
    if (status == 0 && verdict != 0) std::exit(verdict);
}

}  // namespace

Device::Device() : options(options_from_environment()), journal(options) {
    owner = getpid();
    on_exit(close_journal, nullptr);
}

// It is never destroyed, since the destructors of a program's statics may still free its memory.
Device& Device::instance() {
    try {
        static auto* const device = new Device;
        return *device;
    } catch (const std::exception& error) {
        give_up(fmt::format("AICSIM_OPTIONS: {}", error.what()));
    }
}

const models::Chip& Device::chip(isa::Arch arch) {
    const std::pair key{arch,
                        options.chip.empty() ? built_for.at(isa::index_of(arch)).value_or("") : options.chip};
    if (!chips_.contains(key)) chips_.emplace(key, models::load_chip(arch, key.second));
    return chips_.at(key);
}

Stream& Device::stream(void* handle) {
    const auto found = streams.find(handle);
    if (found == streams.end())
        throw Failure(ACL_ERROR_RT_PARAM_INVALID, "the stream was never created, or was destroyed");
    return found->second;
}

Event& Device::event(void* handle) {
    const auto found = events.find(handle);
    if (found == events.end())
        throw Failure(ACL_ERROR_RT_PARAM_INVALID, "the event was never created, or was destroyed");
    return found->second;
}

isa::Arch program_arch() {
    return loaded_arch;
}

void give_up(const std::string& reason) {
    fmt::print(stderr, "aicsim: {}\n", reason);
    std::fflush(nullptr);
    if (owner == getpid()) close_journal(kCannotJudge, nullptr);
    _exit(kCannotJudge);
}

}  // namespace aicsim::runtime

extern "C" int aicsim_announce_target(int arch) {
    aicsim::runtime::loaded_arch = static_cast<aicsim::isa::Arch>(arch);
    return arch;
}

extern "C" int aicsim_announce_chip(int arch, const char* chip) {
    if (*chip != '\0') aicsim::runtime::built_for.at(arch) = chip;
    return aicsim_announce_target(arch);
}
