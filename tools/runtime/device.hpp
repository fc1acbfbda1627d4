// The one simulated device of a host program.
#pragma once

#include "tools/runtime/allocations.hpp"
#include "tools/runtime/guard.hpp"
#include "tools/runtime/journal.hpp"
#include "tools/runtime/streams.hpp"

namespace aicsim::runtime {

class Device {
public:
    // Made on first use; bad options end the process. Hold simulator_mutex() to use it.
    static Device& instance();

    const models::Chip& chip(isa::Arch arch);
    void* new_handle() { return reinterpret_cast<void*>(++handles_ * alignof(std::max_align_t)); }

    const Options options;
    Journal journal;
    models::GlobalMemory gm;
    Allocations allocations{gm};
    Streams streams{*this};

private:
    Device();

    std::map<std::pair<isa::Arch, std::string>, models::Chip> chips_;
    uintptr_t handles_ = 0;
};

// The target of the device code that is loaded, for questions that come before any launch.
isa::Arch program_arch();

// For what leaves the program no way to go on. The exit status is 2.
[[noreturn]] void give_up(const std::string& reason);

}  // namespace aicsim::runtime
