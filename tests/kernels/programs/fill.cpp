// Each block writes its number plus one to its row.
#include "rows.hpp"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    RowTile tile;
    Row to = row_of(args, 0, get_block_idx(args));
    TASSIGN(tile, 0);
    TEXPANDS(tile, get_block_idx(args) + 1.0f);
    pipe_barrier(PIPE_ALL);
    TSTORE(to, tile);
    pipe_barrier(PIPE_ALL);
}
