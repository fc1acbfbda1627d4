// Turns one head's scores into weights, in place.
#include "matrices.hpp"

constexpr int kContext = 64;
constexpr float kScale = 0.17677670f;  // 1 / sqrt(32)

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    Rows<kContext> scores, scratch;
    Column per_row;
    TASSIGN(scratch, 0x1000);
    TASSIGN(per_row, 0x2000);
    load(scores, 0x0, args, 0);
    TMULS(scores, scores, kScale);
    vector_barrier();
    TROWMAX(per_row, scores, scratch);
    vector_barrier();
    TROWEXPANDSUB(scores, scores, per_row);
    vector_barrier();
    TEXP(scores, scores);
    vector_barrier();
    TROWSUM(per_row, scores, scratch);
    vector_barrier();
    TROWEXPANDDIV(scores, scores, per_row);
    store(scores, args, 0);
}
