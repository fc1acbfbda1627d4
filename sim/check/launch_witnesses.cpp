#include "sim/check/launch_witnesses.hpp"

#include <fmt/format.h>

#include "sim/explore/run_command.hpp"

namespace aicsim::sim {

WitnessedRun witnessed_launch(const Kernel& kernel, Inputs inputs, int blocks, std::string command) {
    const auto saving = [&kernel, files = inputs.files, numbers = inputs.numbers](const std::string& buffer,
                                                                                  uint64_t bytes) {
        const std::optional<size_t> slot = kernel.signature.position(buffer);
        if (!slot ||
            (bytes == 0 && !files.contains(*slot) && !numbers.contains({*slot, InputKey::Field::Bytes})))
            return std::string();
        const std::string size =
            bytes > 0 ? " --arg " + shell_word(fmt::format("{}.bytes={}", buffer, bytes)) : "";
        return fmt::format("{} --save {}", size, shell_word(buffer + "=got.npy"));
    };
    const auto rerun = [&kernel, inputs = std::move(inputs), blocks](const Experiment& experiment) {
        return launch(kernel, inputs, {.blocks = blocks, .experiment = &experiment}).result;
    };
    return {rerun, *kernel.sources, std::move(command), saving};
}

}  // namespace aicsim::sim
