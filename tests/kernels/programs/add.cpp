// Adds the first row of one tensor to that of another, atomically.
#include "rows.hpp"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    RowTile tile;
    Row from = row_of(args, 0, 0);
    Row to = row_of(args, 1, 0);
    TASSIGN(tile, 0);
    TLOAD(tile, from);
    pipe_barrier(PIPE_ALL);
    TSTORE<RowTile, Row, AtomicType::AtomicAdd>(to, tile);
    pipe_barrier(PIPE_ALL);
}
