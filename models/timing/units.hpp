// The pipes of a core, each with the rules that are its own. What an instruction costs is in pricing.hpp.
#pragma once

#include "models/timing/pipe_unit.hpp"

namespace aicsim::models {

template <isa::Pipe kPipe>
class UnitOf : public PipeUnit {
public:
    UnitOf(const sc_core::sc_module_name& name, CoreParts& core, Unit& scalar)
        : PipeUnit(name, core, kPipe, scalar) {}
};

// M and FIX hand an accumulator to each other by unit flags, fractal by fractal, so one can trail the other.
template <isa::Pipe kPipe>
class AccumulatorUnit : public UnitOf<kPipe> {
public:
    using UnitOf<kPipe>::UnitOf;

private:
    [[nodiscard]] uint64_t overlap(const Operation& operation, const TimedSignal& signal) const override {
        return operation.by_unit_flags ? std::min<uint64_t>(operation.price.occupancy, signal.slice_cycles)
                                       : 0;
    }
};

// From L1 to the cube's inputs. It overlaps a transfer's drain only with another to the same factor.
class Mte1Unit : public UnitOf<isa::Pipe::Mte1> {
public:
    using UnitOf::UnitOf;

private:
    void delay_start(const Operation& operation, Moment& start) override {
        const std::optional<isa::Space>& factor = operation.price.factor;
        if (!factor || std::exchange(factor_, factor) == factor || done().cycle <= start.cycle) return;
        occupied_ += done().cycle - start.cycle;
        start.set(done());
    }

    std::optional<isa::Space> factor_;  // that it last wrote
};

using VectorUnit = UnitOf<isa::Pipe::V>;
using CubeUnit = AccumulatorUnit<isa::Pipe::M>;
using Mte2Unit = UnitOf<isa::Pipe::Mte2>;  // from GM to UB or L1
using Mte3Unit = UnitOf<isa::Pipe::Mte3>;  // from UB or L1 to GM
using FixpipeUnit = AccumulatorUnit<isa::Pipe::Fix>;
using DmaEngine = UnitOf<isa::Pipe::Dma>;

}  // namespace aicsim::models
