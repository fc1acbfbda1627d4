// What a target guarantees. Nothing here is a cost, so findings may depend on all of it.
#pragma once

#include <array>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

struct Target {
    struct CoreFacts {
        // Zero for a pipe that the core lacks.
        std::array<int, isa::kPipeCount> queue_depth{};
    };

    isa::Arch arch = isa::kDefaultArch;
    int clusters = 1;  // each is one cube core and two vector cores
    std::array<uint64_t, isa::kSpaceCount> capacity{};
    CoreFacts vector_core, cube_core;
    bool vector_pipe_is_ordered = false;
    // In a mixed block the cube core reaches both UBs, and the vector cores its L1.
    bool cluster_shares_memories = false;
    // From this length on, working kernels chain dependent vector instructions with no barrier.
    uint32_t streaming_repeats = 0;
    // From this many result fractals on, matmuls that accumulate into one tile need no barrier.
    uint32_t ordered_matmul_fractals = 0;

    [[nodiscard]] const CoreFacts& core(isa::CoreKind kind) const {
        return kind == isa::CoreKind::Cube ? cube_core : vector_core;
    }
    // How many blocks of a launch run at once.
    [[nodiscard]] int places(isa::LaunchKind launch) const {
        return clusters * (launch == isa::LaunchKind::Vector ? 2 : 1);
    }
    // A run goes on after an instruction for a pipe that the core lacks, so every pipe has a queue.
    [[nodiscard]] size_t queue_depth(isa::CoreKind kind, isa::Pipe pipe) const {
        constexpr int kOutstandingCopies = 64;
        const int depth = core(kind).queue_depth[isa::index_of(pipe)];
        return depth > 0 ? depth : kOutstandingCopies;
    }
    [[nodiscard]] bool has_pipe(isa::CoreKind kind, isa::Pipe pipe) const {
        return pipe == isa::Pipe::S || pipe == isa::Pipe::Dma ||
               core(kind).queue_depth[isa::index_of(pipe)] > 0;
    }
};

}  // namespace aicsim::models
