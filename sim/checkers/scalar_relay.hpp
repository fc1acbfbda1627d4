// Inside one tile instruction pto-isa may carry an element through the scalar unit, as TROWEXPAND does. An
// undefined one is then no fault yet: it goes on into whatever that instruction writes next.
#pragma once

#include "isa/memory.hpp"
#include "models/execution/observer.hpp"
#include "sim/checkers/library_calls.hpp"

namespace aicsim::sim {

class ScalarRelay {
public:
    struct Load {
        isa::Taint taint;
        Mention instruction;
        uint64_t order;
        std::string core;
        uint64_t count = 0;
    };
    // By core and call.
    using Loads = std::map<std::pair<isa::ActorId, size_t>, Load>;

    explicit ScalarRelay(LibraryCalls& calls) : calls_(calls) {}

    // False if the load is the kernel's own.
    bool hold(const models::Step& load, isa::Taint taint) {
        const size_t call = calls_.of(load.instruction).function;
        if (call == 0) return false;
        const Load first{taint, load.instruction, load.order, load.core.name};
        ++held_.try_emplace({load.core.actor, call}, first).first->second.count;
        return true;
    }

    // The taint that the step's results take on. A transfer takes none: the element was its address or
    // length.
    isa::Taint take(const models::Step& step) {
        if (held_.empty() ||
            (step.instruction.pipe != isa::Pipe::S && step.instruction.pipe != isa::Pipe::V) ||
            std::ranges::none_of(step.instruction.accesses, &isa::Access::writes)) {
            return 0;
        }
        const auto load = held_.find({step.core.actor, calls_.of(step.instruction).function});
        if (load == held_.end() || load->second.order > step.order) return 0;
        return held_.extract(load).mapped().taint;
    }

    // Loads that nothing took, so that their values stayed with the scalar unit.
    [[nodiscard]] const Loads& held() const { return held_; }

private:
    LibraryCalls& calls_;
    Loads held_;
};

}  // namespace aicsim::sim
