#include "tools/runtime/device.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "aicsim/launch.hpp"
#include "sim/operators/tiling_call.hpp"
#include "tools/gather/shared_journal.hpp"

namespace aicsim::runtime {
namespace {

using traces::kCannotJudge;

constexpr int kGivenUp = -1;

bool is_made = false;
isa::Arch loaded_arch = isa::kDefaultArch;
// The chip that a build has named, for each target.
std::array<std::optional<std::string>, isa::kArchs.size()> built_for;

// Calling exit again replaces the status, and glibc still runs the handlers that are left.
void close_journal(int status, void* /*unused*/) {
    int verdict = kCannotJudge;
    try {
        const std::lock_guard lock(simulator_mutex());
        if (status != kGivenUp) Device::instance().streams.settle();
        verdict = Device::instance().journal.close();
    } catch (const std::exception& error) {
        fmt::print(stderr, "aicsim: {}\n", error.what());
    }
    if (static_cast<uint8_t>(status) == 0 && verdict != 0) std::exit(verdict);
}

}  // namespace

Device::Device() : options(Options::from_environment()), journal(options) {
    is_made = true;
    pthread_atfork(nullptr, nullptr, [] { instance().journal.begin_in_child(); });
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

isa::Arch program_arch() {
    return loaded_arch;
}

void give_up(const std::string& reason) {
    fmt::print(stderr, "aicsim: {}\n", reason);
    std::fflush(nullptr);
    if (is_made) close_journal(kGivenUp, nullptr);
    gather::append_if_asked(
        {.result = {.file = program_invocation_short_name, .obstacle = sim::Obstacle{reason}}});
    _exit(kCannotJudge);
}

}  // namespace aicsim::runtime

extern "C" int aicsim_announce_target(int arch) {
    aicsim::runtime::loaded_arch = static_cast<aicsim::isa::Arch>(arch);
    return arch;
}

extern "C" int aicsim_announce_chip(int arch, const char* chip) {
    if (*chip != '\0') {
        aicsim::runtime::built_for.at(arch) = chip;
        aicsim::sim::show_chip_to_host_code(aicsim::models::load_chip(aicsim::isa::kArchs.at(arch), chip));
    }
    return aicsim_announce_target(arch);
}
