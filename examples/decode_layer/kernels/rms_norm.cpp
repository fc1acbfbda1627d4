// Divides each row by the root of its mean square.
#include "matrices.hpp"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    Rows<kHidden> x, squares, scratch;
    Column roots;
    Tile<TileType::Vec, float, 1, kBatch> roots_as_row;
    TASSIGN(squares, 0x2000);
    TASSIGN(scratch, 0x4000);
    TASSIGN(roots, 0x6000);
    TASSIGN(roots_as_row, 0x6000);
    load(x, 0x0, args, 0);
    TMUL(squares, x, x);
    vector_barrier();
    TROWSUM(roots, squares, scratch);
    vector_barrier();
    TMULS(roots_as_row, roots_as_row, 1.0f / kHidden);
    vector_barrier();
    TADDS(roots_as_row, roots_as_row, 1e-6f);
    vector_barrier();
    TSQRT(roots_as_row, roots_as_row);
    vector_barrier();
    TROWEXPANDDIV(x, x, roots);
    store(x, args, 1);
}
