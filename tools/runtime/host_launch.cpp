// What `kernel<<<blocks, nullptr, stream>>>(arguments)` does in a host program.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>

#include "sim/dump.hpp"
#include "sim/launch/raw_arguments.hpp"
#include "sim/launch/settings.hpp"
#include "sim/simulate.hpp"
#include "tools/runtime/device.hpp"
#include "tools/runtime/guard.hpp"
#include "tools/runtime/host_kernel.hpp"
#include "tools/runtime/launch_memory.hpp"
#include "traces/trace.hpp"

namespace aicsim::runtime {
namespace {

struct Configuration {
    int64_t blocks;
    void* stream;
};

thread_local std::optional<Configuration> pending;

class HostProgram : public sim::KernelProgram {
public:
    HostProgram(sim::CoreEntries entries, models::GlobalMemory& gm, const abi::LaunchRequest& request)
        : KernelProgram(entries, gm), request_(request) {}

private:
    void call(const sim::Entry& entry, const isa::CoreInfo& /*core*/) override {
        request_.call(entry.address, request_.closure);
    }

    const abi::LaunchRequest& request_;
};

// The first launch writes add.json, the second add.2.json.
std::string numbered_path(const std::filesystem::path& first, int launch) {
    if (launch == 1 || first.empty()) return first;
    return std::filesystem::path(first).replace_extension(
        fmt::format("{}{}", launch, first.extension().string()));
}

class HostLaunch {
public:
    HostLaunch(Device& device, const abi::LaunchRequest& request, int64_t blocks)
        : device_(device),
          request_(request),
          kernel_(HostKernel::of(request)),
          chip_(device.chip(kernel_.module.arch)),
          blocks_(blocks) {
        for (size_t i = 0; i < request.count; ++i) {
            const sim::Parameter& parameter = kernel_.entry().parameters[i];
            if (parameter.kind == sim::Parameter::Kind::Record) continue;
            const std::string name = parameter.name.empty() ? fmt::format("arg{}", i) : parameter.name;
            const uint64_t bits = sim::bits_of(request.arguments[i]);
            if (parameter.kind == sim::Parameter::Kind::Pointer) {
                pointers_.emplace(bits, name);
            } else if (device.gm.owner(bits) == nullptr) {  // an address is kept out of reports
                scalars_.emplace_back(name, sim::scalar_text(*parameter.type, bits));
            }
        }
    }

    sim::KernelResult run() {
        if (blocks_ < 1 || blocks_ > sim::kMostBlocks) {
            return identified({.obstacle = sim::Obstacle{fmt::format("a launch takes 1 to {} blocks, not {}",
                                                                     sim::kMostBlocks, blocks_)}});
        }
        static int launches = 0;
        const std::string path = numbered_path(device_.options.trace, ++launches);
        const auto dump = sim::open_dump(numbered_path(device_.options.dump, launches));
        const auto trace =
            path.empty() ? nullptr : traces::open_trace(path, *kernel_.sources, chip_.clock_mhz);
        sim::KernelResult result = identified(simulate(trace.get(), dump.get()));
        if (trace) trace->finish(result);
        if (dump) dump->close();
        return result;
    }

private:
    sim::KernelResult simulate(models::Timeline* timeline, sim::OutputFile* dump_file) {
        const LaunchMemory memory(device_.gm, pointers_);
        const Guard guard(device_.options.timeout);
        HostProgram program(kernel_.entries, device_.gm, request_);
        std::optional<sim::Dump> dump;
        std::vector<models::Observer*> observers;
        if (dump_file != nullptr)
            observers.push_back(&dump.emplace(*dump_file, *kernel_.sources, device_.gm));
        return sim::simulate({.chip = chip_,
                              .task = {.program = &program,
                                       .kind = kernel_.kind,
                                       .blocks = static_cast<int>(blocks_),
                                       .build = kernel_.entries.build()},
                              .gm = device_.gm,
                              .sources = *kernel_.sources,
                              .timeline = timeline,
                              .observers = observers});
    }

    [[nodiscard]] sim::KernelResult identified(sim::KernelResult result) const {
        result.file = kernel_.module.objects.front().files.front().name;
        result.entry = kernel_.entry().name;
        result.arch = isa::name(kernel_.module.arch);
        result.arch_reason = kernel_.module.arch_reason;
        result.chip = chip_.name;
        result.core = isa::name(kernel_.kind);
        result.blocks = static_cast<int>(blocks_);
        result.args = scalars_;
        for (sim::Finding& finding : result.findings) finding.args = scalars_;
        return result;
    }

    Device& device_;
    const abi::LaunchRequest& request_;
    const HostKernel& kernel_;
    const models::Chip& chip_;
    int64_t blocks_;
    std::map<uint64_t, std::string> pointers_;
    sim::Arguments scalars_;
};

void launch(Device& device, const abi::LaunchRequest& request) {
    const std::optional<Configuration> configuration = std::exchange(pending, std::nullopt);
    if (!configuration)
        throw std::runtime_error("a __global__ function was called from the host without <<<>>>");
    Stream& stream = device.stream(configuration->stream);
    sim::KernelResult result = HostLaunch(device, request, configuration->blocks).run();
    stream.microseconds = device.next_start(stream) + (result.timing ? result.timing->microseconds : 0);
    // A device reports only what stops a kernel. Any other finding fails the process when it exits.
    if (stream.failure.empty()) stream.failure = failure_of(result);
    device.journal.add(std::move(result));
}

}  // namespace

extern "C" void aicsim_configure_launch(int64_t blocks, void* stream) {
    pending = {blocks, stream};
}

extern "C" void aicsim_launch(const abi::LaunchRequest* request) {
    Device& device = Device::instance();
    const std::lock_guard lock(simulator_mutex());
    try {
        launch(device, *request);
    } catch (const std::exception& error) {
        give_up(fmt::format("cannot launch: {}", error.what()));
    }
}

}  // namespace aicsim::runtime
