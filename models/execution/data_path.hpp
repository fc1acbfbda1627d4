// Decides whether an instruction of one core can touch its bytes, and computes its values.
#pragma once

#include "models/execution/fabric.hpp"

namespace aicsim::models {

class DataPath {
public:
    struct Plan {
        bool is_in_bounds;
        // A device does not know where a buffer ends, so an access that strays a little is still made.
        bool runs;
        bool computes;  // false also for what --values off leaves out
    };

    DataPath(Fabric& fabric, const CoreView& core) : fabric_(fabric), core_(core) {}

    // Completes the instruction's accesses, and readies the GM that they touch.
    Plan plan(isa::Instruction& instruction);
    void execute(const isa::Instruction& instruction) const;

    // The same in three parts, for an instruction that repeats. The first two are false if it is out of
    // bounds, on chip or in GM.
    bool plan_repeats(Repeat& repeat) const;
    [[nodiscard]] bool prepare_gm(const Repeat& repeat) const;
    bool computes(Repeat& repeat);

    // False if one is out of bounds.
    [[nodiscard]] bool prepare(std::span<const isa::Access> accesses, bool with_values = true) const;

private:
    bool prepare_accesses(isa::Instruction& instruction);
    [[nodiscard]] bool prepare_overrun(const isa::Instruction& instruction) const;

    Fabric& fabric_;
    const CoreView& core_;
};

}  // namespace aicsim::models
