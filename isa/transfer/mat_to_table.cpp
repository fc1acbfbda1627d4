// From L1 to the two tables that hold one value for each column: bias and fixpipe scaling.
#include "isa/transfer/layout.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/routes.hpp"
#include "isa/transfer/transfer.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {
namespace {

void require_row(const Tile& tile, int64_t unit) {
    require(tile.rows == 1 && tile.cols * tile.element_bytes() % unit == 0,
            "fills a table from one row whose size is a multiple of {} bytes", unit);
}

void copy_row(const Call& call, const TileMove& move, Pipe pipe) {
    Transfer transfer(move.to, move.from);
    transfer.copy({.bytes = move.from.cols * move.from.element_bytes()});
    transfer.emit(call, pipe);
}

void widen_row(const Call& call, const Tile& to, const Tile& from) {
    Instruction instruction{.pipe = Pipe::Mte1};
    instruction.reads(from, from.block(0, 0, 1, from.cols));
    instruction.writes(to, to.block(0, 0, 1, from.cols));
    instruction.work =
        TransferWork{from.space, to.space, static_cast<uint64_t>(bytes_of(to.type, from.cols))};
    instruction.execute = [to, from](const Memory& memory) {
        convert_run(to.type, memory.at(to, 0, 0), from.type, memory.at(from, 0, 0),
                    static_cast<size_t>(from.cols));
    };
    instruction.propagate = [to, from](const Memory&, Definedness& definedness) {
        for (int64_t col = 0; col < from.cols; ++col)
            definedness.mark(to, 0, col, definedness.of(from, 0, col));
    };
    call.emit(std::move(instruction));
}

}  // namespace

void move_mat_to_bias(const Call& call, const TileMove& move) {
    constexpr TypeSet kOnBoth{Type::F32, Type::F16, Type::I32};
    require_row(call.target().moves_by_strides ? move.to : move.from, 64);
    require_type(call, move.from, {kOnBoth, kOnBoth | TypeSet{Type::BF16}});
    const Type held = is_integer(move.from.type) ? Type::I32 : Type::F32;
    require(move.to.type == held, "turns a bias of {} into {}, but $0 holds {}", name(move.from.type),
            name(held), name(move.to.type));
    if (move.from.type == held) return copy_row(call, move, Pipe::Mte1);
    widen_row(call, move.to, move.from);
}

void move_mat_to_scaling(const Call& call, const TileMove& move) {
    require_row(move.from, 128);
    require_type(call, move.to, {types::kIntegers64, types::kIntegers64});
    copy_row(call, move, Pipe::Fix);
}

}  // namespace aicsim::isa
