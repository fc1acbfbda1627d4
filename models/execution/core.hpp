// A physical core, with what it keeps from one block to the next.
#pragma once

#include "isa/control/registers.hpp"
#include "models/execution/flags.hpp"
#include "models/execution/ub_window.hpp"
#include "models/mapping.hpp"
#include "models/target.hpp"

namespace aicsim::models {

class Core {
public:
    Core(const Target& target, isa::CoreKind kind);
    ~Core();
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;

    // Hands the core to an actor, and attaches its memories to the view. Memories keep their bytes. What else
    // a block leaves reaches only other tasks: the hardware does not promise which of a task's blocks share a
    // core.
    void admit(CoreView& view);
    // Fills new ones with junk, and gives up the old.
    std::unique_ptr<Mapping> renew_memories();
    void release() { occupant_ = nullptr; }
    [[nodiscard]] const CoreView* occupant() const { return occupant_; }

    // Makes its UB the one that `__ubuf__` pointers lead to.
    void open_ub_window();
    void show_ub_window() const {
        if (window_) window_->show();
    }

    EventFlags flags;
    std::array<TokenQueue<std::shared_ptr<const Count>>, kCounters> counters;
    isa::Registers registers;
    isa::ModeSetters setters;

private:
    const Target& target_;
    isa::CoreKind kind_;
    std::unique_ptr<Mapping> memories_;
    std::optional<UbWindow> window_;
    const CoreView* occupant_ = nullptr;
};

}  // namespace aicsim::models
