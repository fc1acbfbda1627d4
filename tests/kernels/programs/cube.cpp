// The cube's part of a mixed task: it copies one word.
#include "rows.hpp"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    row_of(args, 0, 3).data()[0] = 7.0f;
    dcci(row_of(args, 0, 3).data(), SINGLE_CACHE_LINE, CACHELINE_OUT);
    pipe_barrier(PIPE_ALL);
}
