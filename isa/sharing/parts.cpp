#include "isa/sharing/parts.hpp"

namespace aicsim::isa {
namespace {

using Kind = abi::Operand::Kind;

constexpr size_t kMostPieces = 8;

}  // namespace

Piece::Piece(const Tile& tile) : operand{Kind::Tile, tile.type}, place(tile.operand) {
    operand.tile = &tile;
}

Piece::Piece(const Tensor& tensor) : operand{Kind::Tensor, tensor.type}, place(tensor.operand) {
    operand.tensor = &tensor;
}

Piece::Piece(int64_t number) : operand{Kind::Scalar, Type::I64} {
    operand.bits = static_cast<uint64_t>(number);
}

void lower_part(const Call& call, std::string_view name, std::initializer_list<Piece> pieces) {
    boost::container::static_vector<abi::Operand, kMostPieces> operands;
    boost::container::static_vector<int, kMostPieces> places;
    for (const Piece& piece : pieces) {
        operands.push_back(piece.operand);
        places.push_back(piece.place);
    }
    call.lower_as(name, {operands.data(), operands.size()}, {places.data(), places.size()});
}

Tensor matrix_for(const Tile& tile, uint64_t address, int64_t row_stride, int operand) {
    return {{.type = tile.type,
             .layout = static_cast<uint8_t>(pto::Layout::ND),
             .shape = {1, 1, 1, tile.valid_rows, tile.valid_cols},
             .stride = {1, 1, 1, row_stride, 1},
             .address = address},
            operand};
}

void emit_hidden(const Call& call, Opcode opcode, Pipe pipe, int64_t id) {
    call.emit({.opcode = opcode, .pipe = pipe, .hidden = true, .id = id});
}

void emit_hidden_set(const Call& call, Pipe from, Pipe to, int64_t id) {
    call.emit({.opcode = Opcode::SetFlag, .pipe = from, .peer = to, .hidden = true, .id = id});
}

void emit_hidden_wait(const Call& call, Pipe from, Pipe to, int64_t id) {
    call.emit({.opcode = Opcode::WaitFlag, .pipe = to, .peer = from, .hidden = true, .id = id});
}

void emit_hidden_signal(const Call& call, Pipe pipe, SignalMode mode, int64_t id) {
    call.emit({.opcode = Opcode::CrossCoreSet,
               .pipe = pipe,
               .mode = static_cast<uint8_t>(mode),
               .hidden = true,
               .id = id});
}

void emit_cube_vector_signal(const Call& call, Opcode within_block, Pipe pipe, int flag, bool with_both) {
    if (call.target().has_intra_block_flags) {
        emit_hidden(call, within_block, pipe, flag);
        if (with_both && call.core().info().kind == CoreKind::Cube)
            emit_hidden(call, within_block, pipe, flag + kCrossCoreIds);
    } else if (within_block == Opcode::IntraBlockSet) {
        emit_hidden_signal(call, pipe, SignalMode::CubeAndVectors, flag);
    } else {
        emit_hidden(call, Opcode::CrossCoreWait, Pipe::S, flag);
    }
}

}  // namespace aicsim::isa
