// up * gate / (1 + exp(-gate))
#include "matrices.hpp"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    Rows<kHidden> gate, up;
    load(gate, 0x0, args, 0);
    load(up, 0x2000, args, 1);
    TMUL(up, up, gate);
    vector_barrier();
    TMULS(gate, gate, -1.0f);
    vector_barrier();
    TEXP(gate, gate);
    vector_barrier();
    TADDS(gate, gate, 1.0f);
    vector_barrier();
    TDIV(up, up, gate);
    store(up, args, 2);
}
