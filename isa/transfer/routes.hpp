// The routes that TLOAD, TMOV, TEXTRACT and TINSERT take, one for each pair of memories.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

// A move between two tiles. For Extract the corner lies in `from`, for Insert in `to`.
struct TileMove {
    enum class Kind : uint8_t { Whole, Extract, Insert };

    Kind kind;
    Tile to;
    Tile from;
    int64_t row = 0;
    int64_t col = 0;
};

void load_to_mat(const Call& call, const Tile& tile, const Tensor& tensor);
void load_scales(const Call& call, const Tile& tile, const Tensor& tensor);

void move_mat_to_factor(const Call& call, const TileMove& move);
void move_mat_to_scales(const Call& call, const TileMove& move);
void move_mat_to_bias(const Call& call, const TileMove& move);
void move_mat_to_scaling(const Call& call, const TileMove& move);

void move_vec_to_vec(const Call& call, const TileMove& move);
void move_vec_to_mat(const Call& call, const TileMove& move);

// The routes out of L0C are in isa/cube.
// The place of the quantisation word or Scaling tile, if the call has more than its `usual_operands`.
std::optional<size_t> quantization_operand(const Call& call, size_t usual_operands);
void move_accumulator(const Call& call, const TileMove& move, std::optional<size_t> quantization);
void store_accumulator(const Call& call, const Tensor& tensor, const Tile& sums);
// For a move that does not start in L0C.
void require_no_fixpipe_options(const Call& call, size_t usual_operands);

// Changes of layout inside UB.
void move_nd_to_nz(const Call& call, const TileMove& move);
void move_nd_to_zn(const Call& call, const TileMove& move);
void move_scales_to_zz(const Call& call, const TileMove& move, const Tile& tmp);

// Warns when a window of `rows` by `cols` at the move's corner sticks out of the larger tile.
void expect_window_inside(const Call& call, const TileMove& move, int64_t rows, int64_t cols);

}  // namespace aicsim::isa
