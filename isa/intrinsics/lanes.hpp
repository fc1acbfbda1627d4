// How a vector intrinsic walks its operands: repeats of eight 32-byte blocks, under the core's mask.
#pragma once

#include <array>

#include "isa/intrinsics/arguments.hpp"
#include "isa/numbers/floats.hpp"

namespace aicsim::isa {

struct LaneRun {
    int64_t first, count;
};

// Repeats that have the same lanes switched on.
struct Sweep {
    int64_t first_repeat, repeats;
    boost::container::small_vector<LaneRun, 1> runs;
};

struct Lanes {
    int64_t width;  // lanes in a repeat
    boost::container::small_vector<Sweep, 2> sweeps;

    // Under the mask. In count mode the mask decides the repeats too.
    static Lanes masked(const Call& call, Type widest, int64_t repeats);
    static Lanes all(int64_t width, int64_t repeats) { return {width, {{0, repeats, {{0, width}}}}}; }

    [[nodiscard]] int64_t repeats() const { return sweeps.back().first_repeat + sweeps.back().repeats; }

    // Calls visit(repeat, sweep).
    template <class Visit>
    void for_each_repeat(Visit visit) const {
        for (const Sweep& sweep : sweeps) {
            for (int64_t i = 0; i < sweep.repeats; ++i) visit(sweep.first_repeat + i, sweep);
        }
    }

    // Calls visit(repeat, lane).
    template <class Visit>
    void for_each_lane(Visit visit) const {
        for_each_repeat([&](int64_t repeat, const Sweep& sweep) {
            for (const LaneRun& run : sweep.runs) {
                for (int64_t lane = run.first; lane < run.first + run.count; ++lane) visit(repeat, lane);
            }
        });
    }
};

// One repeat of an operand, with its lanes adjacent.
using RepeatBuffer = std::array<std::byte, kRepeatBytes>;

struct Strided {
    Place place;
    int64_t block_step;  // in bytes
    int64_t repeat_step;

    // `block` and `repeat` are the operands that hold the strides, each of `bits` bits.
    static Strided of(const Call& call, size_t pointer, size_t block, size_t repeat, int bits);

    [[nodiscard]] int64_t bytes_before(int64_t lane) const { return lane * bits_of(place.type) / 8; }
    [[nodiscard]] uint64_t address_of(int64_t repeat, int64_t lane) const;

    void declare(Instruction& instruction, const Lanes& lanes, Access::Kind kind) const;
    void load(const Memory& memory, int64_t repeat, const Sweep& sweep, RepeatBuffer& buffer) const;
    void store(const Memory& memory, int64_t repeat, const Sweep& sweep, const RepeatBuffer& buffer) const;

    [[nodiscard]] Taint taint(Definedness& definedness, int64_t repeat, int64_t lane) const {
        return definedness.of(Space::Ub, address_of(repeat, lane), size_of(place.type));
    }
    void mark(Definedness& definedness, int64_t repeat, int64_t lane, Taint taint) const {
        if (taint != 0) definedness.mark(Space::Ub, address_of(repeat, lane), size_of(place.type), taint);
    }
};

// One machine instruction on V.
Instruction vector_intrinsic(VectorOp op, Type type, int64_t repeats);

}  // namespace aicsim::isa
