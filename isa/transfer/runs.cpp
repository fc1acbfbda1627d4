#include "isa/transfer/runs.hpp"

#include "isa/stretches.hpp"
#include "isa/transfer/transpose.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kRowsAhead = 8;

// A length known at compile time turns each copy into one or two moves.
template <size_t kBytes>
void copy_short_runs(const Runs& runs, std::byte* to, const std::byte* from) {
    const Loop inner = runs.loops.front();
    const Loop outer = runs.loops.size() > 1 ? runs.loops[1] : Loop{};
    runs.for_each(
        [=](int64_t to_offset, int64_t from_offset) {
            for (int64_t i = 0; i < outer.count; ++i) {
                std::byte* target = to + to_offset + i * outer.to_step;
                const std::byte* source = from + from_offset + i * outer.from_step;
                for (int64_t j = 0; j < inner.count; ++j) {
                    // Rows of a matrix in GM lie too far apart for the host to foresee them.
                    __builtin_prefetch(source + kRowsAhead * outer.from_step + j * inner.from_step);
                    std::array<std::byte, kBytes> run;
                    std::memcpy(run.data(), source + j * inner.from_step, kBytes);
                    std::memcpy(target + j * inner.to_step, run.data(), kBytes);
                }
            }
        },
        2);
}

std::optional<Transposition> as_transposition(const Runs& runs) {
    if (runs.loops.size() < 2) return std::nullopt;
    const Loop& down = runs.loops[0];
    const Loop& across = runs.loops[1];
    const Transposition shape{runs.bytes, down.count, across.count, across.to_step, down.from_step};
    const bool swaps_axes = down.to_step == runs.bytes && across.from_step == runs.bytes;
    return swaps_axes && shape.fits_vectors() ? std::optional(shape) : std::nullopt;
}

}  // namespace

bool Runs::empty() const {
    return bytes <= 0 || std::ranges::any_of(loops, [](const Loop& loop) { return loop.count <= 0; });
}

Runs Runs::simplified() const {
    Runs result{to, from, bytes, {}};
    for (const Loop& loop : loops) {
        if (loop.count == 1) continue;
        if (result.loops.empty() && loop.to_step == result.bytes && loop.from_step == result.bytes) {
            result.bytes *= loop.count;
        } else {
            result.loops.push_back(loop);
        }
    }
    return result;
}

Runs Runs::reversed() const {
    Runs result{from, to, bytes, loops};
    for (Loop& loop : result.loops) std::swap(loop.to_step, loop.from_step);
    return result;
}

Runs Runs::tails() const {
    return {to + bytes, from, round_up<int64_t>(bytes, kBlockBytes) - bytes, loops};
}

Region Runs::written(Space space, uint64_t base) const {
    Region region(space, base + static_cast<uint64_t>(to), static_cast<uint64_t>(bytes));
    for (const Loop& loop : loops) region = region.repeated(loop.count, loop.to_step);
    return region;
}

Region Runs::read(Space space, uint64_t base) const {
    Region region(space, base + static_cast<uint64_t>(from), static_cast<uint64_t>(bytes));
    for (const Loop& loop : loops) region = region.repeated(loop.count, loop.from_step);
    return region;
}

void copy_runs(const Runs& runs, std::byte* to, const std::byte* from) {
    if (const auto square = as_transposition(runs)) {
        return runs.for_each(
            [&](int64_t to_offset, int64_t from_offset) { square->run(to + to_offset, from + from_offset); },
            2);
    }
    switch (runs.loops.empty() ? 0 : runs.bytes) {
        case 1:
            return copy_short_runs<1>(runs, to, from);
        case 2:
            return copy_short_runs<2>(runs, to, from);
        case 4:
            return copy_short_runs<4>(runs, to, from);
        case kBlockBytes:
            return copy_short_runs<kBlockBytes>(runs, to, from);
        default:
            runs.for_each([&](int64_t to_offset, int64_t from_offset) {
                std::memmove(to + to_offset, from + from_offset, static_cast<size_t>(runs.bytes));
            });
    }
}

// Undefined bytes come in long stretches, so it halts at the first level of the loops that reads only one.
void copy_definedness(Definedness& definedness, const Runs& runs, const Place& to, const Place& from) {
    auto& stretches = static_cast<DefinednessByStretches&>(definedness);
    const Region source = runs.read(from.space, from.address);
    const uint64_t extent = source.end() - source.begin();
    const uint64_t alike = stretches.alike(from.space, source.begin(), extent);
    if (alike == extent) {
        const Taint taint = definedness.of(from.space, source.begin(), extent);
        if (taint == 0) return;
        runs.written(to.space, to.address).for_each_run([&](uint64_t address, uint64_t bytes) {
            definedness.mark(to.space, address, bytes, taint);
        });
    } else if (!runs.loops.empty()) {
        Runs slice = runs;
        slice.loops.pop_back();
        const Loop& outer = runs.loops.back();
        for (int64_t i = 0; i < outer.count; ++i, slice.to += outer.to_step, slice.from += outer.from_step) {
            copy_definedness(definedness, slice, to, from);
        }
    } else {
        for (uint64_t done = 0, length = 0; done < extent; done += length) {
            length = stretches.alike(from.space, source.begin() + done, extent - done);
            const Taint taint = definedness.of(from.space, source.begin() + done, length);
            if (taint != 0) definedness.mark(to.space, to.plus(runs.to).address + done, length, taint);
        }
    }
}

}  // namespace aicsim::isa
