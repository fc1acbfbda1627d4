// TTRANS between the layouts of convolutions: NCHW to NC1HWC0 (and back on a2a3), NC1HWC0 to FRACTAL_Z, each
// also with a leading group axis, and on a2a3 NCDHW to FRACTAL_Z_3D.
#include "aicsim/conv_record.hpp"
#include "aicsim/options.hpp"
#include "isa/registry.hpp"
#include "isa/vector/moves.hpp"
#include "isa/vector/routine.hpp"

namespace aicsim::isa {
namespace {

using pto::Layout;

struct Axis {
    int64_t count, to_step, from_step;  // in elements
};

// Elements that move by fixed steps along each axis.
struct Permutation {
    uint64_t to, from;
    std::vector<Axis> axes;
};

struct Conversion {
    Tile dst, src;
    const abi::ConvTile& to;
    const abi::ConvTile& from;

    [[nodiscard]] bool is(Layout source, Layout target) const {
        return from.layout == static_cast<uint8_t>(source) && to.layout == static_cast<uint8_t>(target);
    }
    [[nodiscard]] bool fills_blocks(int64_t elements) const {
        return elements % elements_per_block(src) == 0;
    }
    // a2a3's transposing instruction needs whole blocks on both sides, and a pitch that fits a byte.
    [[nodiscard]] bool transposes_on_vector_unit(VectorUnit vector_unit, int64_t rows, int64_t cols) const {
        return fills_blocks(rows) && fills_blocks(cols) &&
               (vector_unit == VectorUnit::Registers || cols / elements_per_block(src) <= 255);
    }
    [[nodiscard]] int64_t transposition_tmp(int64_t rows, int64_t cols) const {
        return round_up<int64_t>(rows, src.element_bytes() == 1 ? 32 : 16) * cols;
    }
};

void append_moves(Moves& moves, uint64_t to, uint64_t from, std::span<const Axis> axes, int64_t size) {
    const Axis& axis = axes.front();
    if (axes.size() == 1)
        return moves.push_back({to, from, size, axis.count, axis.to_step * size, axis.from_step * size});
    for (int64_t i = 0; i < axis.count; ++i) {
        append_moves(moves, to + i * axis.to_step * size,
                     from == Move::kZeros ? from : from + i * axis.from_step * size, axes.subspan(1), size);
    }
}

Instruction permute(const Call& call, const Conversion& c, Pipe pipe, std::vector<Permutation> parts) {
    const int64_t size = c.src.element_bytes();
    Instruction instruction = vector_instruction(c.src.type);
    int64_t elements = 0;
    for (const Permutation& part : parts) {
        Region targets(Space::Ub, part.to, size);
        Region sources(Space::Ub, part.from, part.from == Move::kZeros ? 0 : size);
        for (auto axis = part.axes.rbegin(); axis != part.axes.rend(); ++axis) {
            targets = targets.repeated(axis->count, axis->to_step * size);
            sources = sources.repeated(axis->count, axis->from_step * size);
        }
        if (targets.overlaps(sources)) {
            call.object_to(rule::kOperandOverlap,
                           "$0 overlaps $1, but it is written while the source is being read",
                           "assign $0 an address of its own");
        }
        instruction.reads(c.src, {sources});
        instruction.writes(c.dst, {targets});
        elements += static_cast<int64_t>(targets.bytes()) / size;
    }
    add_pass(instruction, pass_over_bytes(VectorOp::Copy, elements * size));
    // Only the first byte of each tile has to start a block.
    for (Access& access : instruction.accesses) {
        const uint64_t begin = access.region.begin();
        if (pipe == Pipe::S || (begin != c.src.address && begin != c.dst.address))
            element_aligned({&access, 1});
    }
    if (pipe == Pipe::S) {
        instruction.pipe = Pipe::S;
        instruction.work = scalar_loop(2 * elements).work;
    }
    set_moves(instruction, c.src.type, [=, parts = std::move(parts)](const Memory&) {
        Moves moves;
        for (const Permutation& part : parts) append_moves(moves, part.to, part.from, part.axes, size);
        return moves;
    });
    return instruction;
}

void emit_fenced_by_repeats(const Call& call, Instruction&& instruction) {
    const bool fenced = call.vector_unit() == VectorUnit::Repeats && instruction.pipe == Pipe::S;
    if (fenced) call.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    call.emit(std::move(instruction));
    if (fenced) call.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

void transpose_planes(const Call& call, const Conversion& c, int64_t planes, int64_t rows, int64_t cols) {
    const bool on_vector_unit = c.transposes_on_vector_unit(call.vector_unit(), rows, cols);
    const std::vector<Axis> axes{{planes, rows * cols, rows * cols}, {rows, 1, cols}, {cols, rows, 1}};
    Instruction instruction =
        permute(call, c, on_vector_unit ? Pipe::V : Pipe::S, {{c.dst.address, c.src.address, axes}});
    if (on_vector_unit && call.vector_unit() == VectorUnit::Repeats) {
        uses_temporary(instruction,
                       run_view(retyped(call.tile(2), c.src.type), c.transposition_tmp(rows, cols)));
        add_chain(instruction,
                  {VectorOp::Transpose, static_cast<uint32_t>(rows * cols / 16 / elements_per_block(c.src))},
                  planes);
        for (Access& access : instruction.accesses) {
            access.starts_after_barrier = access.operand == c.dst.operand;
            access.ends_before_barrier = access.operand == c.src.operand;
        }
    }
    emit_fenced_by_repeats(call, std::move(instruction));
}

// N moves inside C1HW. Only the grouped form pads N with zeros, and its scalar loops have no flags.
void to_fractal_z(const Call& call, const Conversion& c, bool grouped) {
    const int64_t* shape = c.from.shape + (grouped ? 1 : 0);
    const int64_t groups = grouped ? c.from.shape[0] : 1;
    const int64_t n = shape[0];
    const int64_t padded_n = c.to.shape[1] * c.to.shape[2];
    const int64_t inner = shape[1] * shape[2] * shape[3];
    const int64_t c0 = shape[4];
    const auto axes = [&](int64_t count) {
        const int64_t group = padded_n * inner * c0;
        return std::vector<Axis>{
            {groups, group, group}, {count, c0, inner * c0}, {inner, padded_n * c0, c0}, {c0, 1, 1}};
    };
    Instruction copy =
        permute(call, c, c.fills_blocks(c0) ? Pipe::V : Pipe::S, {{c.dst.address, c.src.address, axes(n)}});
    if (!grouped) return emit_fenced_by_repeats(call, std::move(copy));
    call.emit(std::move(copy));
    if (padded_n <= n) return;
    Instruction pad =
        permute(call, c, Pipe::S,
                {{c.dst.address + n * c0 * c.dst.element_bytes(), Move::kZeros, axes(padded_n - n)}});
    pad.hidden = true;
    call.emit(std::move(pad));
}

// Each depth is first gathered in tmp. Planes that are not whole blocks go through the scalar unit, which
// waits for no pipe before it reads them.
void gather_planes(const Call& call, const Conversion& c, int64_t area, const Tile& planes) {
    const Tile source = run_view(c.src, c.from.shape[0] * c.from.shape[1] * c.from.shape[2] * area);
    const bool on_vector_unit = c.fills_blocks(area);
    Instruction step =
        on_vector_unit ? vector_instruction(c.src.type) : scalar_loop(2 * element_count(source));
    if (on_vector_unit) add_pass(step, pass_over_bytes(VectorOp::Copy, row_bytes(source)));
    step.hidden = true;
    // The last step carries the values, and so their definedness.
    element_aligned(step.reads(source, source.valid_block(), Access::Role::Temporary));
    element_aligned(uses_temporary(step, planes));
    call.emit(std::move(step));
    emit_hidden_flags(call, {{Pipe::Mte3, Pipe::V}, {Pipe::Mte3, Pipe::S}, {Pipe::S, Pipe::V}});
}

void to_fractal_z_3d(const Call& call, const Conversion& c) {
    const int64_t n = c.from.shape[0];
    const int64_t channels = c.from.shape[1];
    const int64_t depth = c.from.shape[2];
    const int64_t n0 = c.to.shape[2];
    const int64_t c0 = c.to.shape[3];
    if (!require(call, n0 > 0 && c0 > 0, "fractals that are not empty")) return;
    const int64_t area = c.from.shape[3] * c.from.shape[4];
    const int64_t c1 = divide_up(channels, c0);
    const int64_t line = round_up(n, n0) * c0;
    const int64_t size = c.src.element_bytes();
    const int64_t volume = depth * area;
    const Axis over_depth{depth, c1 * area * line, area};
    const Axis over_area{area, line, 1};
    const Axis over_n{n, c0, channels * volume};
    const int64_t whole = channels / c0;
    const auto zeros = [&](int64_t first, int64_t end) {
        return Permutation{
            c.dst.address + first * size, Move::kZeros, {{depth * c1 * area, line, 0}, {end - first, 1, 0}}};
    };
    const Pipe pipe = c.fills_blocks(c0) ? Pipe::V : Pipe::S;
    Instruction instruction =
        permute(call, c, pipe,
                {zeros(0, n * c0),
                 {c.dst.address,
                  c.src.address,
                  {over_depth, {whole, area * line, c0 * volume}, over_area, over_n, {c0, 1, volume}}},
                 {c.dst.address + whole * area * line * size,
                  c.src.address + whole * c0 * volume * size,
                  {over_depth, over_area, over_n, {channels % c0, 1, volume}}}});
    const Tile tmp = retyped(call.tile(2), c.src.type);
    const int64_t plane = n * c1 * c0 * area;
    const bool on_vector_unit = c.transposes_on_vector_unit(VectorUnit::Repeats, c0, area);
    element_aligned(uses_temporary(
        instruction, run_view(tmp, plane + (on_vector_unit ? c.transposition_tmp(c0, area) : plane))));
    instruction.inner_barrier = pipe == Pipe::V;
    for (Access& access : instruction.accesses) {
        access.starts_after_barrier = true;
        access.ends_before_barrier = access.operand == c.src.operand;
    }

    gather_planes(call, c, area, run_view(tmp, plane));
    if (!on_vector_unit) emit_hidden_flags(call, {{Pipe::V, Pipe::S}, {Pipe::S, Pipe::V}});
    if (pipe == Pipe::V) call.emit_hidden_flag_pair(on_vector_unit ? Pipe::V : Pipe::S, Pipe::Mte3);
    call.emit(std::move(instruction));
    if (line > n * c0) {
        Instruction pad = permute(call, c, Pipe::S, {zeros(n * c0, line)});
        pad.hidden = true;
        call.emit(std::move(pad));
    }
    const bool stores_zeros =
        (pipe == Pipe::V && line > n * c0) || (c.fills_blocks(area) && channels % c0 != 0);
    if (stores_zeros) call.emit_hidden_flag_pair(Pipe::S, Pipe::Mte3);
}

void lower_convolution_transpose(Call& call) {
    const auto& to = call.object<abi::ConvTile>(0);
    const auto& from = call.object<abi::ConvTile>(1);
    const Conversion c{{to.tile, 0}, {from.tile, 1}, to, from};
    if (!require(call, c.dst.space == Space::Ub && c.src.space == Space::Ub, "Vec tiles") ||
        !require(call, c.dst.element_bytes() == c.src.element_bytes(), "elements of one size in $0 and $1")) {
        return;
    }
    const bool by_repeats = call.vector_unit() == VectorUnit::Repeats;
    const bool grouped = from.layout == static_cast<uint8_t>(Layout::GNCHW) ||
                         from.layout == static_cast<uint8_t>(Layout::GNC1HWC0);
    const int64_t* shape = from.shape + (grouped ? 1 : 0);
    const int64_t images = (grouped ? from.shape[0] : 1) * shape[0];
    const int64_t area = shape[2] * shape[3];
    if (c.is(Layout::NCHW, Layout::NC1HWC0) || c.is(Layout::GNCHW, Layout::GNC1HWC0)) {
        const int64_t c0 = to.shape[grouped ? 5 : 4];
        if (require(call, c0 > 0, "a C0 above zero"))
            transpose_planes(call, c, images * divide_up(shape[1], c0), c0, area);
    } else if (by_repeats && (c.is(Layout::NC1HWC0, Layout::NCHW) || c.is(Layout::GNC1HWC0, Layout::GNCHW))) {
        transpose_planes(call, c, images * shape[1], area, grouped ? elements_per_block(c.src) : shape[4]);
    } else if (c.is(Layout::NC1HWC0, Layout::FRACTAL_Z) || c.is(Layout::GNC1HWC0, Layout::FRACTAL_Z)) {
        to_fractal_z(call, c, grouped);
    } else if (by_repeats && c.is(Layout::NCDHW, Layout::FRACTAL_Z_3D)) {
        to_fractal_z_3d(call, c);
    } else {
        require(call, false, "a pair of layouts that it can convert; it does nothing for these");
    }
}

const Registration kRegistered{{"TTRANS.convolution", lower_convolution_transpose}};

}  // namespace
}  // namespace aicsim::isa
