// Builds the instruction for a move or a fill. Its footprint, values, definedness and cost all come from the
// same runs.
#pragma once

#include <boost/container/small_vector.hpp>

#include "isa/transfer/atomic.hpp"
#include "isa/transfer/place.hpp"
#include "isa/transfer/runs.hpp"

namespace aicsim::isa {

class Transfer {
public:
    Transfer(const Place& to, const Place& from) : to_(to), from_(from) {}
    explicit Transfer(const Place& to) : Transfer(to, to) {}

    // The steps take effect in the order in which they are added. Empty ones are dropped.
    void copy(const Runs& runs) { add({Step::Kind::Copy, runs}); }
    // With an element of the destination's type.
    void fill(const Runs& runs, uint64_t bits) { add({Step::Kind::Fill, runs, bits}); }
    // With the source element at the start of each run, which the kernel must not rely on.
    void fill_with_filler(const Runs& runs) { add({Step::Kind::Filler, runs}); }

    // The pipe drains between the steps so far and those that follow.
    void barrier() { ++barriers_; }

    [[nodiscard]] Type type() const { return to_.type; }
    void set_atomic(const Atomic& atomic) { atomic_ = atomic; }
    void set_issues(int64_t issues) { issues_ = static_cast<uint32_t>(issues); }
    void set_changes_layout() { changes_layout_ = true; }

    [[nodiscard]] Instruction instruction(Pipe pipe) const;
    void emit(const Call& call, Pipe pipe) const { call.emit(instruction(pipe)); }

private:
    struct Step {
        enum class Kind : uint8_t { Copy, Fill, Filler };

        Kind kind;
        Runs runs;
        uint64_t bits = 0;
        uint8_t barriers_before = 0;
    };

    void add(Step step);
    void declare_accesses(Instruction& instruction) const;
    [[nodiscard]] Work work(const Instruction& instruction) const;
    void execute(const Memory& memory) const;
    void propagate(Definedness& definedness) const;

    Place to_;
    Place from_;
    boost::container::small_vector<Step, 1> steps_;
    Atomic atomic_;
    uint32_t issues_ = 1;
    uint8_t barriers_ = 0;
    bool changes_layout_ = false;
};

}  // namespace aicsim::isa
