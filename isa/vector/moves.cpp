#include "isa/vector/moves.hpp"

#include "isa/numbers/runs.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

template <class Visit>
void for_each_run(const Moves& moves, Visit visit) {
    for (const Move& move : moves) {
        if (move.bytes <= 0) continue;
        for (int64_t i = 0; i < move.count; ++i) {
            const uint64_t from = move.from == Move::kZeros ? Move::kZeros : move.from + i * move.from_step;
            visit(move.to + i * move.to_step, from, static_cast<size_t>(move.bytes));
        }
    }
}

template <size_t kBytes>
void copy_elements(std::byte* to, int64_t to_step, const std::byte* from, int64_t from_step, int64_t count) {
    for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kBytes);
}

// Most runs are single elements, for which a call to memcpy would cost more than the copy.
void copy_runs_of(const Move& move, std::byte* to, int64_t to_step, const std::byte* from,
                  int64_t from_step) {
    const auto [bytes, count] = std::pair(move.bytes, move.count);
    const bool is_element = bytes == 2 || bytes == 4;
    if (count > 1 && to_step == bytes && from_step == bytes) {
        std::memcpy(to, from, bytes * count);
    } else if (count > 1 && to_step == bytes && from_step == 0 && is_element) {
        const Type type = bytes == 2 ? Type::U16 : Type::U32;
        fill_run(type, to, load_element(type, from), count);
    } else if (is_element) {
        bytes == 2 ? copy_elements<2>(to, to_step, from, from_step, count)
                   : copy_elements<4>(to, to_step, from, from_step, count);
    } else {
        for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, bytes);
    }
}

void perform(const Memory& memory, const Moves& moves, Route route) {
    const auto bytes_of = [](const Move& move) {
        return move.bytes > 0 && move.count > 0 ? move.bytes * move.count : 0;
    };
    size_t total = 0;
    for (const Move& move : moves) total += bytes_of(move);
    std::vector<std::byte> staged(total);
    std::byte* next = staged.data();
    for (const Move& move : moves) {
        if (bytes_of(move) > 0 && move.from != Move::kZeros)
            copy_runs_of(move, next, move.bytes, memory.at(route.from, move.from), move.from_step);
        next += bytes_of(move);
    }
    next = staged.data();
    for (const Move& move : moves) {
        if (bytes_of(move) > 0)
            copy_runs_of(move, memory.at(route.to, move.to), move.to_step, next, move.bytes);
        next += bytes_of(move);
    }
}

void carry_taint(Definedness& definedness, Route route, uint64_t to, uint64_t from, size_t bytes,
                 size_t unit) {
    const Taint taint = from == Move::kZeros ? Taint{0} : definedness.of(route.from, from, bytes);
    if (taint == 0 || bytes <= unit) return definedness.mark(route.to, to, bytes, taint);
    const size_t half = round_up(bytes / 2, unit);
    carry_taint(definedness, route, to, from, half, unit);
    carry_taint(definedness, route, to + half, from + half, bytes - half, unit);
}

struct Run {
    uint64_t address, bytes;
};

// Grows `run` by `other` if the two touch.
bool absorb(Run& run, const Run& other) {
    if (other.address > run.address + run.bytes || run.address > other.address + other.bytes) return false;
    const uint64_t end = std::max(run.address + run.bytes, other.address + other.bytes);
    run.address = std::min(run.address, other.address);
    run.bytes = end - run.address;
    return true;
}

std::vector<Run> disjoint_runs(const Moves& moves, bool targets) {
    std::vector<Run> runs;
    for_each_run(moves, [&](uint64_t to, uint64_t from, size_t bytes) {
        if (!targets && from == Move::kZeros) return;
        // Real indices mostly step to a neighbour, which spares the sort nearly all its work.
        const Run run{targets ? to : from, bytes};
        if (runs.empty() || !absorb(runs.back(), run)) runs.push_back(run);
    });
    std::sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) { return a.address < b.address; });
    std::vector<Run> joined;
    for (const Run& run : runs) {
        if (joined.empty() || !absorb(joined.back(), run)) joined.push_back(run);
    }
    return joined;
}

}  // namespace

Move move_rows(const Tile& dst, const Tile& src) {
    return {dst.address, src.address, row_bytes(dst), dst.valid_rows, pitch_bytes(dst), pitch_bytes(src)};
}

Moves reversed(Moves moves) {
    std::erase_if(moves, [](const Move& move) { return move.from == Move::kZeros; });
    for (Move& move : moves) {
        std::swap(move.to, move.from);
        std::swap(move.to_step, move.from_step);
    }
    return moves;
}

void set_moves(Instruction& instruction, Type type, Plan plan, Route route) {
    instruction.execute = [plan, route](const Memory& memory) { perform(memory, plan(memory), route); };
    instruction.propagate = [plan = std::move(plan), route, type](const Memory& memory,
                                                                  Definedness& definedness) {
        for_each_run(plan(memory), [&](uint64_t to, uint64_t from, size_t bytes) {
            carry_taint(definedness, route, to, from, bytes, size_of(type));
        });
    };
}

void set_moves(Instruction& instruction, Type type, Moves moves, Route route) {
    Plan fixed = [moves = std::move(moves)](const Memory&) { return moves; };
    set_moves(instruction, type, std::move(fixed), route);
}

Access access_to(const Tile& tile, Access::Kind kind) {
    return {.region = Region(tile.space, tile.address, 0),
            .kind = kind,
            .type = tile.type,
            .operand = static_cast<int8_t>(tile.operand),
            .alignment = static_cast<uint16_t>(size_of(tile.type)),
            .assigned_at = tile.assigned_at};
}

void declare_moves(Instruction& instruction, const Moves& moves, const Access& model) {
    const std::vector<Run> runs = disjoint_runs(moves, model.writes());
    for (size_t first = 0, end = 0; first < runs.size(); first = end) {
        const uint64_t stride = first + 1 < runs.size() ? runs[first + 1].address - runs[first].address : 0;
        const auto continues = [&](size_t i) {
            return runs[i].bytes == runs[first].bytes && runs[i].address - runs[i - 1].address == stride;
        };
        for (end = first + 1; end < runs.size() && continues(end);) ++end;
        instruction.accesses.emplace_back(model).region =
            Region(model.region.space(), runs[first].address, runs[first].bytes)
                .repeated(static_cast<int64_t>(end - first), static_cast<int64_t>(stride));
    }
}

void declare_indexed(Instruction& instruction, Plan plan, const Access& model) {
    instruction.add_indexed_accesses = [plan = std::move(plan), model](const Memory& memory,
                                                                       Instruction& self) {
        declare_moves(self, plan(memory), model);
    };
}

}  // namespace aicsim::isa
