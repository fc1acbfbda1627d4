// One run of the compiler on one of the user's files.
#pragma once

#include "sim/compile/staging.hpp"

namespace aicsim::sim {

struct Translation {
    const CompileRequest& request;
    Pass pass;
    const SourceTree& tree;
    const Staging& staging;
    Words flags;       // besides the language's and the request's
    Words own_prefix;  // our headers that are included before the file

    bool links = true;

    // `output` is absolute. Returns the files that were read besides the staged ones and our headers. Both
    // throw CompileError.
    [[nodiscard]] Words compile(const std::string& output) const;
    // Compiled and, with `links`, linked, through the cache.
    [[nodiscard]] CompiledKernel shared_object() const;
};

}  // namespace aicsim::sim
