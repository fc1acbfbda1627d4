// From L1 to L0A or L0B. Both factors are handled as `outer` by `depth`: m or n, by k. In L0 a fractal holds
// 32 bytes of depth for each of 16 outer positions.
#include "isa/transfer/img2col_registers.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/transfer/transfer.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

constexpr TypeSet kFactorTypes = types::kFloats | TypeSet{Type::I8};
constexpr AcceptedTypes kAccepted{kFactorTypes, kFactorTypes | types::kFloats8 | types::kFloats4};

struct Extent {
    int64_t outer, depth;
};

class FactorMove {
public:
    FactorMove(const Call& call, const TileMove& move)
        : call_(call),
          move_(move),
          is_left_(move.to.space == Space::L0A),
          transposes_(move.to.fractal_order != move.from.fractal_order),
          block_(block_elements(move.to.type)),
          unit_(transposes_ ? Extent{std::max(block_, kFractalRows), std::max(block_, kFractalRows)}
                            : Extent{kFractalRows, block_}),
          transfer_(move.to, move.from) {}

    void emit() {
        const Extent corner = aligned_corner();
        const Extent size = fractals();
        // Only a2a3's L0A keeps the fractals of one row together.
        const bool depth_first = is_left_ && call_.target().left_factor_is_by_rows;
        const Extent step{depth_first ? size.depth * kFractalBytes : kFractalBytes,
                          depth_first ? kFractalBytes : size.outer * kFractalBytes};
        if (transposes_) {
            transpose(corner, size, step);
        } else {
            copy(corner, size, step);
        }
        if (call_.target().left_factor_is_by_rows) use_img2col_unit();
        Instruction instruction = transfer_.instruction(Pipe::Mte1);
        if (transposes_ && is_fp4(move_.to.type)) finish_nibbles(instruction, size.outer * size.depth);
        declare_padding(instruction, corner, size);
        declare_pitch(instruction, size, depth_first);
        call_.emit(std::move(instruction));
    }

private:
    [[nodiscard]] Extent extent(int64_t rows, int64_t cols) const {
        return is_left_ ? Extent{rows, cols} : Extent{cols, rows};
    }

    [[nodiscard]] Extent aligned_corner() const {
        const Extent corner = extent(move_.row, move_.col);
        if (corner.outer % unit_.outer == 0 && corner.depth % unit_.depth == 0) return corner;
        const auto [rows, cols] = extent(unit_.outer, unit_.depth);
        call_.object_to(
            rule::kMisaligned,
            fmt::format("`{}` starts at row {}, column {} of $1, which is inside a fractal", call_.mnemonic(),
                        move_.row, move_.col),
            fmt::format("make the row a multiple of {} and the column a multiple of {}", rows, cols));
        return {corner.outer / unit_.outer * unit_.outer, corner.depth / unit_.depth * unit_.depth};
    }

    // Whether the valid shape, and not the declared one, gives the size and the pitch.
    [[nodiscard]] bool is_compact() const {
        if (compact_mode(move_.to) == pto::CompactMode::Normal) return true;
        const bool exempt =
            is_left_ && call_.target().left_factor_is_by_rows && move_.kind == TileMove::Kind::Extract;
        return transposes_ && move_.to.element_bytes() == 1 && !exempt;
    }

    [[nodiscard]] Extent fractals() const {
        const Tile& to = move_.to;
        Extent size = extent(to.rows, to.cols);
        if (is_compact()) {
            size = extent(to.valid_rows, to.valid_cols);
            size.depth = round_up(size.depth, unit_.depth);
            if (is_left_ && call_.target().left_factor_is_by_rows) {
                size.outer = round_up(size.outer, unit_.outer);
                if (to.k_aligned) size.depth = round_up(size.depth, kFractalRows);
            }
        }
        return {divide_up(size.outer, kFractalRows), divide_up(size.depth, block_)};
    }

    // a2a3 makes most of these moves with the img2col unit, so a later TIMG2COL needs a new SETFMATRIX.
    void use_img2col_unit() {
        if (transposes_ ? move_.to.element_bytes() == 1 : !is_left_) return;
        transfer_.set_changes_layout();
        const int64_t width = is_left_ && transposes_ ? move_.from.cols : move_.from.rows;
        call_.core().change<Img2ColRegisters>([side = is_left_ ? 0 : 1, width](Img2ColRegisters& registers) {
            registers.maps.at(side) = {.height = 1, .width = width};
        });
    }

    void copy(Extent corner, Extent size, Extent step) {
        const int64_t pitch = extent(move_.from.rows, move_.from.cols).outer * kBlock;
        transfer_.copy({.from = corner.depth / block_ * pitch + corner.outer * kBlock,
                        .bytes = kFractalBytes,
                        .loops = {{size.outer, step.outer, kFractalBytes}, {size.depth, step.depth, pitch}}});
    }

    // Inside one fractal. Two rows of nibbles go as if they were bytes, and are untangled afterwards.
    [[nodiscard]] Loops transposition(int64_t pitch) const {
        const int64_t bytes = move_.to.element_bytes();
        if (is_fp4(move_.to.type)) return {{kBlock, 1, 2 * kBlock}, {2, kBlock, kBlock}, {8, 2 * kBlock, 1}};
        const int64_t side = std::min(block_, kFractalRows);
        return {{block_, bytes, kBlock}, {side, kBlock, bytes}, {kFractalRows / side, side * kBlock, pitch}};
    }

    void transpose(Extent corner, Extent size, Extent step) {
        const int64_t pitch = extent(move_.from.rows, move_.from.cols).depth * kBlock;
        // The 32 bytes of a narrow type reach into several fractals of the destination.
        const int64_t phases = unit_.outer / kFractalRows;
        for (int64_t phase = 0; phase < phases; ++phase) {
            Runs runs{.to = phase * step.outer,
                      .from = corner.outer / block_ * pitch + corner.depth * kBlock + phase * kBlock / phases,
                      .bytes = move_.to.element_bytes(),
                      .loops = transposition(pitch)};
            runs.loops.push_back(
                {divide_up(size.outer - phase, phases), phases * step.outer, unit_.outer / block_ * pitch});
            runs.loops.push_back({size.depth, step.depth, block_ * kBlock});
            transfer_.copy(runs);
        }
        // The unit writes all phases, so a ragged last one spills past the end.
        const int64_t spilled = size.depth == 0 ? 0 : round_up(size.outer, phases) - size.outer;
        transfer_.fill_with_filler(
            {.to = size.outer * size.depth * kFractalBytes, .bytes = spilled * kFractalBytes});
    }

    // The lines past the source's valid shape. Kernels that work carry them through the cube and then ignore
    // the sums that come of them.
    void declare_padding(Instruction& instruction, Extent corner, Extent size) const {
        const Tile& from = move_.from;
        const Extent valid = extent(from.valid_rows, from.valid_cols);
        const Extent whole = extent(from.rows, from.cols);
        const int64_t first = std::max(valid.outer, corner.outer);
        const int64_t end = std::min(whole.outer, corner.outer + size.outer * kFractalRows);
        if (end <= first || is_fp4(from.type)) return;
        const int64_t depth_end =
            std::min({whole.depth, round_up(valid.depth, unit_.depth), corner.depth + size.depth * block_});
        const auto [row, col] = extent(first, corner.depth);
        const auto [rows, cols] = extent(end - first, depth_end - corner.depth);
        for (Access& access :
             instruction.reads(from, from.block(row, col, rows, cols), Access::Role::Padding)) {
            access.alignment = 1;
        }
    }

    void declare_pitch(Instruction& instruction, Extent size, bool depth_first) const {
        if ((depth_first ? size.outer : size.depth) < 2) return;
        const Extent whole = extent(move_.to.rows, move_.to.cols);
        set_pitch(instruction, move_.to.space,
                  depth_first ? pitch_in(move_.to, size.depth, divide_up(whole.depth, block_))
                              : pitch_in(move_.to, size.outer, divide_up(whole.outer, kFractalRows)));
    }

    void finish_nibbles(Instruction& instruction, int64_t fractal_count) const {
        if (!instruction.execute) return;
        instruction.execute = [copy_bytes = std::move(instruction.execute), to = move_.to,
                               fractal_count](const Memory& memory) {
            copy_bytes(memory);
            std::byte* bytes = memory.at(to.space, to.address);
            for (int64_t row = 0; row < fractal_count * kFractalBytes; row += 2 * kBlock) {
                for (int64_t i = row; i < row + kBlock; ++i) {
                    const std::byte even = bytes[i];
                    const std::byte odd = bytes[i + kBlock];
                    bytes[i] = (even & std::byte{0x0f}) | odd << 4;
                    bytes[i + kBlock] = even >> 4 | (odd & std::byte{0xf0});
                }
            }
        };
    }

    const Call& call_;
    const TileMove& move_;
    bool is_left_;
    bool transposes_;
    int64_t block_;
    Extent unit_;  // the grid on which the move starts and ends
    Transfer transfer_;
};

// The left factor of TGEMV stays one row.
void move_row(const Call& call, const TileMove& move) {
    const int64_t first = bytes_of(move.from.type, move.col);
    require(bytes_of(move.to.type, move.to.cols) % kFractalBytes == 0 && first % kFractalBytes == 0,
            "moves a single row in whole pieces of {} bytes", kFractalBytes);
    Transfer transfer(move.to, move.from);
    transfer.copy(
        {.from = first, .bytes = round_up(bytes_of(move.to.type, move.to.valid_cols), kFractalBytes)});
    transfer.emit(call, Pipe::Mte1);
}

}  // namespace

void move_mat_to_factor(const Call& call, const TileMove& move) {
    require_type(call, move.to, kAccepted);
    require(move.to.type == move.from.type, "cannot convert the {} of $1 to the {} of $0",
            name(move.from.type), name(move.to.type));
    const bool is_left = move.to.space == Space::L0A;
    const TileLayout left_layout = !call.target().left_factor_is_by_rows ? TileLayout::Nz : TileLayout::Zz;
    const TileLayout needed = is_left ? left_layout : TileLayout::Zn;
    // a2a3's TMOV looks only at the order inside the fractals.
    const bool lenient = call.target().left_factor_is_by_rows && move.kind == TileMove::Kind::Whole;
    require(lenient || layout_of(move.to) == needed, "needs $0 to be {}, as {} declares it, but it is {}",
            name(needed), is_left ? "TileLeft" : "TileRight", name(layout_of(move.to)));
    if (is_left && move.from.rows == 1 && move.from.is_row_major()) return move_row(call, move);

    const TileLayout from = layout_of(move.from);
    require(lenient || from == TileLayout::Nz || from == TileLayout::Zn,
            "needs $1 to be NZ or ZN, but it is {}", name(from));
    expect_window_inside(call, move, move.to.valid_rows, move.to.valid_cols);
    FactorMove(call, move).emit();
}

}  // namespace aicsim::isa
