// Two cross-core flags leak through one helper.
#include <pto/pto-inst.hpp>
using namespace pto;

AICORE inline void signal(int id) {
    ffts_cross_core_sync(PIPE_FIX, 1 | (2 << 4) | (id << 8));
}

extern "C" __global__ AICORE void two_leaks() {
#ifdef __DAV_CUBE__
    // Nothing waits for either.
    signal(3);
    signal(4);
#endif
}
