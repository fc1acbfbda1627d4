// The include path of simpler's device build.
#pragma once

#include "sim/compile/request.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

inline constexpr std::string_view kTensormapRuntime = "tensormap_and_ringbuffer",
                                  kHostBuildGraph = "host_build_graph";

bool is_simpler_checkout(const std::string& folder);
// Empty if there is none.
std::string simpler_checkout_above(const std::string& file);

// Of the checkout that is given or lies above the kernel, relative if the kernel's path is. Empty if there is
// no checkout.
Words simpler_include_folders(const CompileRequest& request);

// Whether the checkout's tensor.h is the revision that our own mirrors.
bool has_mirrored_tensor_header(const CompileRequest& request);

}  // namespace aicsim::sim
