// The device's side of a __global__ function that a host program launches.
#pragma once

#include "aicsim/launch.hpp"
#include "sim/compile/module.hpp"
#include "sim/launch/program.hpp"
#include "sim/source_map.hpp"

namespace aicsim::runtime {

struct HostKernel {
    // Loads it on first use. Throws std::runtime_error with the cause.
    static const HostKernel& of(const abi::LaunchRequest& request);

    [[nodiscard]] const sim::Entry& entry() const { return *entries.all().front(); }

    const sim::Module& module;
    isa::LaunchKind kind;
    sim::CoreEntries entries;
    std::unique_ptr<sim::SourceMap> sources;
};

}  // namespace aicsim::runtime
