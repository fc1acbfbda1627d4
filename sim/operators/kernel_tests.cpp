#include "sim/operators/kernel_tests.hpp"

#include "sim/operators/generated_code.hpp"
#include "sim/operators/host_code.hpp"
#include "sim/operators/operator_files.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

// The kernel has its operator's name.
std::optional<std::string> kernel_beside(const std::string& file) {
    for (fs::path folder = fs::absolute(file).lexically_normal().parent_path(); folder.has_filename();
         folder = folder.parent_path()) {
        if (is_directory(folder / "op_kernel") && is_directory(folder / "op_host") &&
            folder.filename() != "ut")
            return folder / "op_kernel" / (folder.filename().string() + ".cpp");
    }
    return std::nullopt;
}

}  // namespace

std::optional<OperatorBuild> build_for_kernel_test(const CompileRequest& request) {
    const std::optional<std::string> kernel = kernel_beside(request.file);
    if (!kernel || AscendCLibrary::find(request.ascend_c) == nullptr) return std::nullopt;
    CompileRequest searching = request;
    searching.searches_repository = true;
    const SourceTree tree = read_source_tree(searching, Pass::Either);
    if (!tree.includes("tikicpulib.h") && (tree.mentions("<<<") || !uses_generated_code(tree)))
        return std::nullopt;
    // A header that the test's build forces in stands in for the generated one.
    const Words sources = request.forced_headers.empty() ? host_sources_of(*kernel, {}) : Words{};
    const Settings settings{.file = *kernel,
                            .include_folders = request.include_folders,
                            .defines = request.defines,
                            .ascend_c = request.ascend_c};
    return generate_build_for_tests(tree,
                                    sources.empty() ? HostAnswer() : ask_host_code(settings, sources, {}, 0));
}

}  // namespace aicsim::sim
