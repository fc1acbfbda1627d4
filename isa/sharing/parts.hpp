// The plain instructions of which the sharing instructions are made.
#pragma once

#include <initializer_list>

#include "aicsim/sharing_records.hpp"
#include "isa/call.hpp"

namespace aicsim::isa {

// An operand of a part, with the operand of the user's call that findings blame for it. It refers to the tile
// or tensor, which must outlive it.
struct Piece {
    Piece(const Tile& tile);      // NOLINT(google-explicit-constructor)
    Piece(const Tensor& tensor);  // NOLINT(google-explicit-constructor)
    Piece(int64_t number);        // NOLINT(google-explicit-constructor)
    template <class Enum>
    requires std::is_enum_v<Enum> Piece(Enum value)  // NOLINT(google-explicit-constructor)
        : Piece(static_cast<int64_t>(value)) {
        operand.kind = abi::Operand::Kind::Option;
        operand.label = aicsim_label(value);
    }

    abi::Operand operand{};
    int place = 0;
};

void lower_part(const Call& call, std::string_view name, std::initializer_list<Piece> pieces);

// An ND tensor of the tile's valid shape and type, blamed on `operand`.
Tensor matrix_for(const Tile& tile, uint64_t address, int64_t row_stride, int operand);

void emit_hidden(const Call& call, Opcode opcode, Pipe pipe = Pipe::S, int64_t id = 0);
void emit_hidden_set(const Call& call, Pipe from, Pipe to, int64_t id);
void emit_hidden_wait(const Call& call, Pipe from, Pipe to, int64_t id);

enum class SignalMode : uint8_t { AllOfAKind = 0, CubeAndVectors = 2 };
void emit_hidden_signal(const Call& call, Pipe pipe, SignalMode mode, int64_t id);

// A set or a wait between a cube core and its vector cores, named by its opcode on a5. There the cube core
// deals with each vector core apart.
void emit_cube_vector_signal(const Call& call, Opcode within_block, Pipe pipe, int flag, bool with_both);

}  // namespace aicsim::isa
