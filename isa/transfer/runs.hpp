// A run of bytes that nested loops carry from one address to another. Every move is made of these.
#pragma once

#include <boost/container/static_vector.hpp>

#include "isa/transfer/place.hpp"

namespace aicsim::isa {

struct Loop {
    int64_t count = 1;
    int64_t to_step = 0;
    int64_t from_step = 0;
};

// Innermost first.
using Loops = boost::container::static_vector<Loop, 6>;

// `to` and `from` are byte offsets from the two ends of the transfer.
struct Runs {
    int64_t to = 0;
    int64_t from = 0;
    int64_t bytes = 0;
    Loops loops;

    [[nodiscard]] bool empty() const;
    // The same bytes in the same order, in as few loops as possible.
    [[nodiscard]] Runs simplified() const;
    // The other way round.
    [[nodiscard]] Runs reversed() const;
    // What is left of the last 32 bytes at the destination of each run.
    [[nodiscard]] Runs tails() const;
    [[nodiscard]] Region written(Space space, uint64_t base) const;
    [[nodiscard]] Region read(Space space, uint64_t base) const;

    // Calls visit(to, from) at the start of each run, or of each block of the `skipped` innermost loops.
    template <class Visit>
    void for_each(Visit&& visit, size_t skipped = 0) const {
        visit_from(loops.size(), skipped, to, from, visit);
    }

private:
    template <class Visit>
    void visit_from(size_t depth, size_t skipped, int64_t to_offset, int64_t from_offset,
                    Visit& visit) const {
        if (depth <= skipped) {
            visit(to_offset, from_offset);
            return;
        }
        const Loop& loop = loops[depth - 1];
        for (int64_t i = 0; i < loop.count; ++i) {
            visit_from(depth - 1, skipped, to_offset + i * loop.to_step, from_offset + i * loop.from_step,
                       visit);
        }
    }
};

void copy_runs(const Runs& runs, std::byte* to, const std::byte* from);

// Gives each byte that the runs write the definedness of the one that they read.
void copy_definedness(Definedness& definedness, const Runs& runs, const Place& to, const Place& from);

}  // namespace aicsim::isa
