#include "matrices.hpp"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    Rows<kHidden> a, b;
    load(a, 0x0, args, 0);
    load(b, 0x2000, args, 1);
    TADD(a, a, b);
    store(a, args, 2);
}
