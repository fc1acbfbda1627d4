// The chip as SystemC modules: cores, each with a scalar unit and its pipes, around one memory system. The
// modules only schedule; the rules of time are in the plain classes that they hold.
#pragma once

#include <systemc>

#include "models/timing/scalar_unit.hpp"

namespace aicsim::models {

// One method, run when the unit's time has come or when a queue or a signal wakes it.
class UnitModule : public sc_core::sc_module {
public:
    SC_HAS_PROCESS(UnitModule);
    UnitModule(const sc_core::sc_module_name& name, Unit& unit, std::exception_ptr& failure);

private:
    void step();

    Unit& unit_;
    std::exception_ptr& failure_;
    sc_core::sc_event woken_;
};

class CoreModule : public sc_core::sc_module {
public:
    CoreModule(const sc_core::sc_module_name& name, Replay& replay, Seat& seat,
               const Target::CoreFacts& facts, uint64_t first_cycle, std::exception_ptr& failure);

    [[nodiscard]] ScalarUnit& scalar() { return scalar_; }
    CoreTime finish();
    [[nodiscard]] CoreLoad load() const;

private:
    const Seat& seat_;
    ScalarUnit scalar_;
    std::deque<PipeUnit> pipes_;
    std::deque<UnitModule> modules_;
};

class ChipModule : public sc_core::sc_module {
public:
    ChipModule(const sc_core::sc_module_name& name, const Chip& chip, Recorder& recorder, Timeline* timeline);

    // Runs the simulation until nothing can move.
    Timing run();

private:
    std::optional<isa::SiteId> lift_jam();
    void collect(Timing& timing);

    const Chip& chip_;
    MemorySystem memory_;
    Replay replay_;
    std::exception_ptr failure_;
    std::deque<CoreModule> cores_;
};

}  // namespace aicsim::models
