#include "tools/gather/toolkit.hpp"

#include <filesystem>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/own_headers.hpp"

namespace aicsim::gather {
namespace {

namespace fs = std::filesystem;

// In the cache, so that its path is the same for the next build in one CMake folder.
fs::path make_toolkit(const fs::path& library) {
    fs::path folder = fs::path(sim::cache_folder()) / ("toolkit-" + sim::content_hash(library.string()));
    const fs::path shared = library.parent_path() / "aicsim";
    const fs::path program = library.parent_path().parent_path() / "bin/aicsim";
    std::map<std::string, fs::path> links{{"include", shared / "include"},
                                          {"cmake", shared / "toolkit"},
                                          {"tools/tikcpp/ascendc_kernel_cmake", shared / "toolkit"},
                                          {"compiler/tikcpp/ascendc_kernel_cmake", shared / "toolkit"},
                                          {"lib64/aicsim", shared}};
    for (const std::string bin : {"bin/", "compiler/ccec_compiler/bin/", "tools/bisheng_compiler/bin/"}) {
        for (const char* name : {"bisheng", "ccec"}) links[bin + name] = program;
    }
    for (const std::string name : {"aicsim", "ascendcl", "acl_rt", "runtime", "c_sec"})
        links["lib64/lib" + name + ".so"] = library;
    for (const auto& [name, target] : links) {
        fs::create_directories((folder / name).parent_path());
        std::error_code error;
        fs::create_symlink(target, folder / name, error);
        if (error && error != std::errc::file_exists)
            throw fs::filesystem_error("cannot link", folder / name, error);
    }
    return folder;
}

}  // namespace

Environment toolkit_environment() {
    const fs::path library = sim::own_library();
    const fs::path toolkit = make_toolkit(library);
    const fs::path python = library.parent_path() / "aicsim/python";
    Environment environment;
    const auto put_first = [&](const char* name, const std::string& folders) {
        const char* rest = std::getenv(name);
        environment[name] = rest != nullptr && *rest != '\0' ? folders + ':' + rest : folders;
    };
    // The variables that name a real toolkit are about to name ours.
    if (const sim::AscendCLibrary* headers = sim::AscendCLibrary::find({}))
        environment[sim::kAscendCVariable] = fs::absolute(headers->folder());
    for (const char* name : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_CANN_PACKAGE_PATH"})
        environment[name] = toolkit;
    if (std::getenv("PTO_LIB_PATH") == nullptr) environment["PTO_LIB_PATH"] = toolkit;
    put_first("PATH", toolkit / "bin");
    put_first("LIBRARY_PATH", toolkit / "lib64");
    put_first("LD_LIBRARY_PATH", toolkit / "lib64");
    put_first("CMAKE_PREFIX_PATH", toolkit / "cmake");
    put_first("PYTHONPATH", (python / "aicsim/stand_ins").string() + ':' + python.string());
    return environment;
}

}  // namespace aicsim::gather
