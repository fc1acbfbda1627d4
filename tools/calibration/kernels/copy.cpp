// Loads a ROWS x COLS fp16 matrix in tiles: the scenarios of the Ascend C copy example, in PTO.
//   TO_L1 loads L1, converting to NZ, instead of UB.
//   The columns are taken in SLICES parts, each PASSES times.
//   With EVERY_CORE each core reads all rows, starting at its own if STAGGERED.
// As in the original, the loads overwrite one tile that nothing reads, so aicsim rightly reports a race.
#include <pto/pto-inst.hpp>

#ifndef ROWS
#define ROWS 256
#define COLS 1024
#define TILE_ROWS 64
#define TILE_COLS 256
#define TO_L1 0
#define SLICES 1
#define PASSES 1
#define EVERY_CORE 0
#define STAGGERED 0
#endif

using namespace pto;

namespace {

#if TO_L1
using Buffer =
    Tile<TileType::Mat, half, TILE_ROWS, TILE_COLS, BLayout::ColMajor, TILE_ROWS, DYNAMIC, SLayout::RowMajor>;
#else
using Buffer = Tile<TileType::Vec, half, TILE_ROWS, TILE_COLS, BLayout::RowMajor, TILE_ROWS, DYNAMIC>;
#endif
using Window = GlobalTensor<half, Shape<1, 1, 1, TILE_ROWS, DYNAMIC>, pto::Stride<1, 1, 1, COLS, 1>>;

AICORE void load_band(__gm__ half* band, int rows, int first_col, int end_col) {
    for (int64_t row = 0; row < rows; row += TILE_ROWS) {
        for (int col = first_col; col < end_col; col += TILE_COLS) {
            const int cols = end_col - col < TILE_COLS ? end_col - col : TILE_COLS;
            Buffer buffer(cols);
            TASSIGN(buffer, 0);
            Window window(band + row * COLS + col, {cols});
            TLOAD(buffer, window);
        }
    }
}

}  // namespace

extern "C" __global__ AICORE void copy(__gm__ half* matrix) {
    const int64_t cores = get_block_num();
    const int64_t rows = ROWS / cores;
    const int64_t first = EVERY_CORE && !STAGGERED ? 0 : get_block_idx();
    for (int slice = 0; slice < SLICES; ++slice) {
        for (int pass = 0; pass < (EVERY_CORE ? cores : PASSES); ++pass) {
            const int64_t band = EVERY_CORE ? (first + pass) % cores : first;
            load_band(matrix + band * rows * COLS, rows, slice * COLS / SLICES, (slice + 1) * COLS / SLICES);
        }
    }
}
