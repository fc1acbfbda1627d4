#include "sim/compile/simpler_checkout.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

// Of tensor.h and the headers that it includes, at simpler's commit 6ebaf7715631.
constexpr std::string_view kMirroredRevision = "72bc243fb0dac329b175ac82b62d0d3e";

std::optional<fs::path> checkout_for(const CompileRequest& request) {
    std::error_code ignored;
    if (!request.simpler.empty()) return fs::canonical(request.simpler, ignored);
    const std::string above = simpler_checkout_above(request.file);
    return above.empty() ? std::nullopt : std::optional<fs::path>(above);
}

}  // namespace

std::string simpler_checkout_above(const std::string& file) {
    std::error_code ignored;
    for (fs::path path = fs::canonical(file, ignored); path.has_relative_path();) {
        path = path.parent_path();
        if (is_simpler_checkout(path)) return path;
    }
    return {};
}

bool is_simpler_checkout(const std::string& folder) {
    return is_regular_file(folder + "/src/common/task_interface/tensor.h");
}

Words simpler_include_folders(const CompileRequest& request) {
    std::error_code ignored;
    const fs::path kernel = fs::canonical(request.file, ignored);
    const std::optional<fs::path> checkout = checkout_for(request);
    if (!checkout) return {};
    const fs::path root = request.file.starts_with('/') ? *checkout : fs::proximate(*checkout, ignored);
    const fs::path target = root / "src" / isa::name(request.arch);
    const bool host_graph = request.simpler_runtime.empty()
                                ? std::find(kernel.begin(), kernel.end(), kHostBuildGraph) != kernel.end()
                                : request.simpler_runtime == kHostBuildGraph;
    const fs::path runtime = target / "runtime" / (host_graph ? kHostBuildGraph : kTensormapRuntime);
    return {root / "simpler_setup/incore",        runtime / "runtime",       runtime / "common",
            root / "src/common/task_interface",   root / "src/common",       target / "platform/include",
            root / "src/common/platform/include", runtime / "orchestration", root / "src/common/log/include"};
}

bool has_mirrored_tensor_header(const CompileRequest& request) {
    const std::optional<fs::path> checkout = checkout_for(request);
    if (!checkout) return false;
    std::string text;
    for (const char* name : {"tensor.h", "data_type.h", "pto_task_id.h", "assert_compat.h"}) {
        text += read_file(*checkout / "src/common/task_interface" / name).value_or("");
    }
    return content_hash(text) == kMirroredRevision;
}

}  // namespace aicsim::sim
