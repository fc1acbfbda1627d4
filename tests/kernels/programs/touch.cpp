// Reads its tensor's first row, or does what -DTOUCH says.
#include "rows.hpp"

#ifndef TOUCH
#define TOUCH TLOAD(tile, row)
#endif

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    RowTile tile;
    Row row = row_of(args, 0, 0);
    TASSIGN(tile, 0);
    TOUCH;
    pipe_barrier(PIPE_ALL);
}
