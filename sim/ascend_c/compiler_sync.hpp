// The flags and barriers that the device compiler adds to Ascend C on a vector core: V against V, and S
// against V, MTE2 and MTE3, both ways. Each is added where two accesses conflict and nothing orders them yet.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "models/execution/flags.hpp"
#include "models/global_memory.hpp"

namespace aicsim::sim {

// For one actor, in the order of issue.
class CompilerSync {
public:
    CompilerSync(const models::GlobalMemory& gm, uint64_t ub_bytes);

    // For a data instruction that the compiler sees. Gives what it puts before it.
    std::vector<isa::Instruction> order(const isa::Instruction& instruction);
    // For every instruction as it is issued, the added ones too.
    void note(const isa::Instruction& instruction);

private:
    static constexpr std::array kPipes{isa::Pipe::S, isa::Pipe::V, isa::Pipe::Mte2, isa::Pipe::Mte3};

    // By pipe, the count of its instructions.
    using Counts = std::array<uint32_t, isa::kPipeCount>;
    // The latest instruction of one pipe to read and to write each place. A place is a block of UB, or after
    // those a whole buffer in GM.
    struct Uses {
        std::vector<uint32_t> reads, writes;
    };
    struct Span {
        size_t first, end;
        bool writes;
    };

    struct Pending {
        isa::Pipe pipe;
        std::vector<Span> spans;
    };

    void record(const Pending& instruction);
    std::vector<Span> spans_of(const isa::Instruction& instruction);
    [[nodiscard]] bool conflicts(const std::vector<Span>& spans, isa::Pipe earlier, isa::Pipe later) const;
    [[nodiscard]] Counts known_to(isa::Pipe pipe) const;
    [[nodiscard]] int free_id(isa::Pipe from, isa::Pipe to) const;

    const models::GlobalMemory& gm_;
    size_t ub_blocks_;
    std::map<const models::Buffer*, size_t> gm_places_;
    std::optional<Pending> pending_;
    Counts issued_{};
    std::array<Counts, isa::kPipeCount> known_{};
    std::array<Uses, isa::kPipeCount> uses_;
    std::map<size_t, std::deque<Counts>> raised_;  // by flag
};

}  // namespace aicsim::sim
