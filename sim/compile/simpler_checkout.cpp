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

std::optional<fs::path> checkout_above(fs::path path) {
    while (path.has_relative_path()) {
        path = path.parent_path();
        if (is_regular_file(path / "src/common/task_interface/tensor.h")) return path;
    }
    return std::nullopt;
}

}  // namespace

Words simpler_include_folders(const CompileRequest& request) {
    std::error_code ignored;
    const fs::path kernel = fs::canonical(request.file, ignored);
    const std::optional<fs::path> checkout = checkout_above(kernel);
    if (!checkout) return {};

    const fs::path root = request.file.starts_with('/') ? *checkout : fs::proximate(*checkout, ignored);
    const fs::path target = root / "src" / isa::name(request.arch);
    const bool host_graph = std::find(kernel.begin(), kernel.end(), "host_build_graph") != kernel.end();
    const fs::path runtime =
        target / "runtime" / (host_graph ? "host_build_graph" : "tensormap_and_ringbuffer");
    return {root / "simpler_setup/incore",       runtime / "runtime", runtime / "common",
            root / "src/common/task_interface",  root / "src/common", target / "platform/include",
            root / "src/common/platform/include"};
}

bool has_mirrored_tensor_header(const CompileRequest& request) {
    std::error_code ignored;
    const std::optional<fs::path> checkout = checkout_above(fs::canonical(request.file, ignored));
    if (!checkout) return false;
    std::string text;
    for (const char* name : {"tensor.h", "data_type.h", "pto_task_id.h", "assert_compat.h"}) {
        text += read_file(*checkout / "src/common/task_interface" / name).value_or("");
    }
    return content_hash(text) == kMirroredRevision;
}

}  // namespace aicsim::sim
