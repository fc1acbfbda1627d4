// What `kernel<<<blocks, nullptr, stream>>>(arguments)` asks for. It outlives that call.
#pragma once

#include "models/chip.hpp"
#include "sim/launch/input_log.hpp"
#include "tools/runtime/footprint.hpp"
#include "tools/runtime/host_kernel.hpp"

namespace aicsim::runtime {

struct Configuration {
    int64_t blocks = 0;
    void* stream = nullptr;
    sim::SourceLine line;
};

class HostLaunch {
public:
    HostLaunch(const abi::LaunchRequest& request, Configuration configuration,
               const models::GlobalMemory& gm);

    [[nodiscard]] const HostKernel& kernel() const { return kernel_; }
    [[nodiscard]] int64_t blocks() const { return configuration_.blocks; }
    [[nodiscard]] const std::map<uint64_t, std::string>& pointers() const { return pointers_; }
    [[nodiscard]] bool may_poll() const { return kernel_.entries.may_poll(); }
    // Whether it has its own copy of the arguments, and so can run after the call has returned.
    [[nodiscard]] bool can_wait() const { return !closure_copy_.empty(); }
    // The host's line, if it is known.
    [[nodiscard]] std::optional<sim::Location> submission() const;

    [[nodiscard]] std::unique_ptr<models::Program> program(models::GlobalMemory& gm) const;
    [[nodiscard]] sim::KernelResult identified(sim::KernelResult result, const models::Chip& chip) const;
    // For --record. Empty for a program from an aicsim that did not keep how it was built.
    [[nodiscard]] std::string section(const sim::InputLog& log, models::TaskId task) const;

private:
    struct alignas(64) Chunk {
        std::array<std::byte, 64> bytes;
    };
    struct Argument {
        std::string name;
        const sim::Parameter* parameter;
        uint64_t bits;
        bool is_address;
    };

    void take(std::string name, const sim::Parameter& parameter, const void* value,
              const models::GlobalMemory& gm);

    const HostKernel& kernel_;
    Configuration configuration_;
    void (*call_)(void* entry, const void* closure);
    const void* closure_;
    std::vector<Chunk> closure_copy_;
    std::vector<Argument> arguments_;
    std::map<uint64_t, std::string> pointers_;
};

}  // namespace aicsim::runtime
