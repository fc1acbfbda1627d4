// What a build's compile_commands.json says about a kernel: include folders, macros and the target.
#pragma once

#include <filesystem>
#include <map>

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

class CompileCommands {
public:
    // From the nearest such file above the kernel, in a folder itself or in its `build`. Null if that has no
    // command for the device. Throws std::runtime_error for a file that cannot be read.
    const Settings* of(const std::filesystem::path& kernel);

private:
    using Commands = std::map<std::filesystem::path, Settings>;  // by the source's real path

    static Commands read(const std::filesystem::path& path);

    std::map<std::filesystem::path, std::optional<Commands>> by_folder_;
};

}  // namespace aicsim::sim
