// One run of the compiler on one of the user's files.
#pragma once

#include "sim/compile/staging.hpp"

namespace aicsim::sim {

struct Translation {
    const SourceTree& tree;
    const Staging& staging;
    Words flags;
    Words forced_headers;  // included before the file

    struct Result {
        Words dependencies;  // other than the staged files and our headers
        std::string warnings;
    };

    // Covers all that decides the output but the dependencies.
    [[nodiscard]] std::string key() const;
    // `output` is absolute. Throws CompileError.
    [[nodiscard]] Result compile(const std::string& output) const;
};

}  // namespace aicsim::sim
