// The device compiler's command line, sorted into what is ours, what is the host compiler's and what is moot.
#pragma once

#include "sim/compile/device_flags.hpp"
#include "sim/compile/request.hpp"
#include "sim/text/words.hpp"

namespace aicsim::tools {

struct CompilerArguments {
    struct Source {
        std::string path;
        bool is_device_code;  // by its ending or by -x; any other may still turn out to be
        size_t position;      // in `passed_on`
    };

    // Throws std::runtime_error with the cause.
    static CompilerArguments parse(const sim::Words& words);

    sim::Words passed_on;  // for the host compiler, with the sources
    std::vector<Source> sources;

    // For the sources that hold device code.
    sim::CompileRequest request;
    sim::Words host_flags;
    sim::DeviceFlags device;

    bool links = true;
    bool compiles_only = false;
    bool archives = false;       // the objects, in place of linking them
    std::vector<size_t> inputs;  // their positions in `passed_on`
    std::string launch_headers;  // the folder for aclrtlaunch_*.h
    std::string output;
    bool writes_dependencies = false;
    std::string dependency_file, dependency_target;
};

}  // namespace aicsim::tools
