// One core: its scalar unit and pipes, its on-chip memories, and the bus between them.
#pragma once

#include "models/timing/on_chip_memory.hpp"
#include "models/timing/scalar_unit.hpp"
#include "models/timing/units.hpp"

namespace aicsim::models {

class CoreModule : public sc_core::sc_module {
public:
    CoreModule(const sc_core::sc_module_name& name, Replay& replay, CoreAgenda& agenda);

    // Null if it has none of its own.
    [[nodiscard]] OnChipMemory* memory(isa::Space space) const {
        return memories_[isa::index_of(space)].get();
    }
    [[nodiscard]] CoreAgenda& agenda() const { return parts_.agenda; }
    [[nodiscard]] bool was_used() const { return !parts_.agenda.name.empty(); }
    CoreTime finish();
    [[nodiscard]] CoreLoad load() const;

private:
    CoreParts parts_;

public:
    CoreBus bus{"bus"};
    ScalarUnit scalar{"S", parts_};

private:
    // It has the pipes of both kinds of core, because a run goes on after an invalid instruction.
    VectorUnit vector_{"V", parts_, scalar};
    CubeUnit cube_{"M", parts_, scalar};
    Mte1Unit mte1_{"MTE1", parts_, scalar};
    Mte2Unit mte2_{"MTE2", parts_, scalar};
    Mte3Unit mte3_{"MTE3", parts_, scalar};
    FixpipeUnit fixpipe_{"FIX", parts_, scalar};
    DmaEngine dma_{"DMA", parts_, scalar};
    std::array<PipeUnit*, isa::kPipeCount - 1> pipes_{&vector_, &cube_,    &mte1_, &mte2_,
                                                      &mte3_,   &fixpipe_, &dma_};
    std::array<std::unique_ptr<OnChipMemory>, isa::kSpaceCount> memories_;
};

}  // namespace aicsim::models
