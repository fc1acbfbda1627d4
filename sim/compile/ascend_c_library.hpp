// The vendor's Ascend C headers, and the rewritten copy of them that kernels are compiled against.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "sim/compile/compile.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// Through these `aicsim exec` hands its options to the compilers that its command starts.
inline constexpr const char* kAscendCVariable = "AICSIM_ASCEND_C";
inline constexpr const char* kAutoSyncVariable = "AICSIM_AUTO_SYNC";

// Each may name the library, and the first goes before the others.
inline constexpr std::array kLibraryVariables{kAscendCVariable, "ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME",
                                              "ASCEND_CANN_PACKAGE_PATH"};

class AscendCLibrary {
public:
    // The one that is given, or else that the environment names. Null if there is none. Throws CompileError
    // if a folder that the user named holds none.
    static const AscendCLibrary* find(const std::string& given);

    // It holds `include` and `impl`.
    [[nodiscard]] const std::string& folder() const { return folder_; }
    // Changes when one of its files does.
    [[nodiscard]] const std::string& fingerprint() const;
    // Whether the compiler finds a header of this name in the copy.
    [[nodiscard]] bool supplies(const std::string& header) const;
    // Makes the copy if need be. Throws CompileError.
    [[nodiscard]] const std::string& copy() const;
    [[nodiscard]] Words include_flags() const;
    // Stands for all its files in a compiled kernel.
    [[nodiscard]] UserFile as_folder() const { return {kCompiledAs, folder_ + '/', {}, true}; }

    // The folder of its files in the debug information.
    static constexpr const char* kCompiledAs = "/ascend-c/";

private:
    explicit AscendCLibrary(std::string folder) : folder_(std::move(folder)) {}

    std::string folder_;
    mutable std::string fingerprint_, copy_;
};

// What the FileLog compares for a library's folder.
std::string fingerprint_of_library(const std::string& folder);

bool is_ascend_c(const CompiledKernel& compiled);

}  // namespace aicsim::sim
