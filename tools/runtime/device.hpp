// The one simulated device of a host program. A launch has finished when its call returns, so streams and
// events only keep simulated time.
#pragma once

#include <map>

#include "models/chip.hpp"
#include "models/global_memory.hpp"
#include "tools/runtime/guard.hpp"
#include "tools/runtime/journal.hpp"

namespace aicsim::runtime {

struct Stream {
    double microseconds = 0;  // when its work ends
    std::string failure;      // of a launch, until the stream is synchronised
};

struct Event {
    std::optional<double> microseconds;  // empty until it is recorded
};

// An ACL call fails with this code.
struct Failure : std::runtime_error {
    Failure(int error, const std::string& message) : std::runtime_error(message), code(error) {}
    int code;
};

class Device {
public:
    // Made on first use; bad options end the process. Hold simulator_mutex() to use it.
    static Device& instance();

    const models::Chip& chip(isa::Arch arch);
    // Null is the default stream. Both throw Failure for what the program did not create.
    Stream& stream(void* handle);
    Event& event(void* handle);
    // Work on a stream starts no earlier than the host's last wait ended.
    double next_start(const Stream& stream) const { return std::max(stream.microseconds, host_microseconds); }
    void* new_handle() { return reinterpret_cast<void*>(++handles_ * alignof(std::max_align_t)); }

    const Options options;
    Journal journal;
    models::GlobalMemory gm;
    std::map<void*, Stream> streams{{nullptr, {}}};
    std::map<void*, Event> events;
    double host_microseconds = 0;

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
