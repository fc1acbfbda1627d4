// Decides whether an instruction of one core can touch its bytes, and computes its values.
#pragma once

#include "models/execution/decoded.hpp"
#include "models/execution/run_state.hpp"

namespace aicsim::models {

class DataPath {
public:
    struct Plan {
        bool is_in_bounds;
        // A device does not know where a buffer ends, so an access that strays a little is still made.
        bool runs;
        bool computes;  // false also for what --values off leaves out
    };

    DataPath(RunState& run, const CoreView& core) : run_(run), core_(core) {}

    // Fills in what follows from the accesses.
    void decode(const isa::Instruction& instruction, Decoded& decoded) const;
    // Completes the instruction's accesses, and readies the GM that they touch.
    Plan plan(isa::Instruction& instruction, Decoded& decoded);
    static void execute(const isa::Instruction& instruction, const isa::Memory& memory);

    // False if one is out of bounds.
    [[nodiscard]] bool prepare(std::span<const isa::Access> accesses, bool with_values = true) const;

private:
    [[nodiscard]] bool prepare_gm(const isa::Instruction& instruction, bool with_values) const;
    bool add_indexed_accesses(isa::Instruction& instruction, Decoded& decoded);
    [[nodiscard]] bool prepare_overrun(const isa::Instruction& instruction) const;
    bool admit(const isa::Instruction& instruction, Decoded& decoded);

    RunState& run_;
    const CoreView& core_;
};

}  // namespace aicsim::models
