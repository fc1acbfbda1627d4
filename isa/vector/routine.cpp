#include "isa/vector/routine.hpp"

#include <fmt/format.h>

#include "isa/numbers/runs.hpp"
#include "isa/vector/moves.hpp"

namespace aicsim::isa {
namespace {

// No tile in bounds has more, so a wild valid shape cannot make a lowering run away.
constexpr int64_t kMostElements = int64_t{1} << 19;

uint32_t bounded(int64_t count) {
    return static_cast<uint32_t>(std::clamp<int64_t>(count, 0, kMostElements));
}

bool object_unless(const Call& call, bool holds, std::string_view needs, Severity severity) {
    if (!holds) {
        call.object_to(rule::kInvalidInstruction,
                       fmt::format("`{}` on {} needs {}", call.mnemonic(), name(call.arch()), needs), {},
                       severity);
    }
    return holds;
}

}  // namespace

std::span<Access> starting_late(std::span<Access> accesses) {
    for (Access& access : accesses) access.starts_after_barrier = true;
    return accesses;
}

std::span<Access> ending_early(std::span<Access> accesses) {
    for (Access& access : accesses) access.ends_before_barrier = true;
    return accesses;
}

std::span<Access> element_aligned(std::span<Access> accesses) {
    for (Access& access : accesses) access.alignment = static_cast<uint16_t>(size_of(access.type));
    return accesses;
}

std::span<Access> uses_temporary(Instruction& instruction, const Tile& tmp) {
    return instruction.writes(tmp, tmp.valid_block(), Access::Role::Temporary);
}

void end_with_barrier(Instruction& instruction) {
    instruction.inner_barrier = true;
    ending_early({instruction.accesses.data(), instruction.accesses.size()});
}

void add_chain(Instruction& instruction, VectorPass pass, int64_t count) {
    for (uint32_t i = 0; i < bounded(count); ++i) add_pass(instruction, after_barrier(pass));
}

void emit_hidden_flags(const Call& call, std::initializer_list<std::pair<Pipe, Pipe>> pairs) {
    for (const auto& [from, to] : pairs) call.emit_hidden_flag_pair(from, to);
}

Instruction scalar_loop(int64_t elements) {
    return {.pipe = Pipe::S, .work = ScalarWork{std::max(bounded(elements), 1U)}};
}

void emit_scalar_interlude(const Call& call, int64_t elements) {
    call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    Instruction loop = scalar_loop(elements);
    loop.hidden = true;
    call.emit(std::move(loop));
    call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

Instruction last_step_on(const Tile& rows, VectorPass pass) {
    Instruction step = vector_instruction(rows.type);
    step.hidden = true;
    element_aligned(step.reads(rows));
    element_aligned(step.writes(rows));
    set_moves(step, rows.type, Moves{move_rows(rows, rows)});
    add_pass(step, pass);
    return step;
}

std::vector<int64_t> read_on_scalar_unit(const Call& call, const Tile& integers) {
    std::vector<int64_t> values(bounded(element_count(integers)));
    Instruction loop = scalar_loop(element_count(integers));
    loop.hidden = true;
    for (Access& access : element_aligned(loop.reads(integers))) access.cached = integers.space == Space::Gm;
    loop.execute = [&](const Memory& memory) { values = integers_in(memory, integers); };
    call.emit(std::move(loop));
    return values;
}

int64_t integer_at(const Memory& memory, const Tile& tile, int64_t row, int64_t col) {
    return decode_integer(tile.type, load_element(tile.type, memory.at(tile, row, col)));
}

std::vector<int64_t> integers_in(const Memory& memory, const Tile& rows) {
    std::vector<int64_t> values(element_count(rows));
    for (int64_t row = 0; row < rows.valid_rows; ++row) {
        widen(rows.type, memory.at(rows, row, 0), &values[row * rows.valid_cols], rows.valid_cols);
    }
    return values;
}

void also_propagate(Instruction& instruction, std::function<void(const Memory&, Definedness&)> more) {
    instruction.propagate = [first = std::move(instruction.propagate), more = std::move(more)](
                                const Memory& memory, Definedness& definedness) {
        first(memory, definedness);
        more(memory, definedness);
    };
}

bool require(const Call& call, bool holds, std::string_view needs) {
    return object_unless(call, holds, needs, Severity::Error);
}

bool expect(const Call& call, bool holds, std::string_view needs) {
    return object_unless(call, holds, needs, Severity::Warning);
}

void require_rows_read_first(const Call& call, const Tile& dst, const Tile& src) {
    if (overlaps_later_rows(dst, src)) {
        require_apart(call, dst, src, "its first rows are written before the other's last rows are read");
    }
}

}  // namespace aicsim::isa
