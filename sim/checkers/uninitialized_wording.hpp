// The text of an uninitialized-read finding.
#pragma once

#include "sim/checkers/citations.hpp"

namespace aicsim::sim {

// What a taint stands for.
struct TaintOrigin {
    isa::Access::Role cause = isa::Access::Role::Data;  // Data: nothing wrote the bytes
    Mention spoiler;
    // The instruction that first read them; no site until one has.
    Mention reader;
    isa::Pipe pipe = isa::Pipe::S;
    isa::Access read;
    bool is_early_read = false;  // not undefined, but read by the library in a race with its own write
};

struct TaintEscape {
    Mention sink;
    bool to_gm = false;
    std::string core;
    uint64_t count = 0;
    bool beside_defined_data = false;
    std::optional<models::TaskId> task;
};

void describe(const TaintOrigin& origin, const TaintEscape& escape, const Citations& cite, Finding& finding);

}  // namespace aicsim::sim
