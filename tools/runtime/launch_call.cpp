// The functions that `aicsim c++` calls for `kernel<<<blocks, nullptr, stream>>>(arguments)`.
#include <fmt/format.h>

#include "tools/runtime/device.hpp"

namespace aicsim::runtime {
namespace {

thread_local std::optional<Configuration> configured;
thread_local sim::SourceLine named_line;

void launch(Device& device, const abi::LaunchRequest& request) {
    const std::optional<Configuration> configuration = std::exchange(configured, std::nullopt);
    if (!configuration)
        throw std::runtime_error("a __global__ function was called from the host without <<<>>>");
    Stream& stream = device.streams.stream(configuration->stream);
    auto launched = std::make_unique<HostLaunch>(request, *configuration, device.gm);
    device.streams.submit(stream, {.name = launched->kernel().entry().name, .launch = std::move(launched)});
}

}  // namespace

extern "C" void aicsim_name_launch(const char* file, int line) {
    named_line = {file, line};
}

extern "C" void aicsim_configure_launch(int64_t blocks, void* stream) {
    configured = {blocks, stream, std::exchange(named_line, {})};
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
