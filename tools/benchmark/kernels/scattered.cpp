// As scalars.cpp, but each block takes its integers in no steady order.
#include <cstdint>
#include <pto/pto-inst.hpp>

extern "C" __global__ AICORE void scattered(__gm__ int32_t* out, __gm__ int32_t* in, int32_t count) {
    uint32_t random = 1;
    for (int32_t done = 0; done < count; ++done) {
        random = random * 1664525 + 1013904223;
        const int64_t i = get_block_idx() * count + (random >> 8) % count;
        out[i] = in[i] + 1;
    }
}
