// Q is a qualifier of the entry.
#include <pto/pto-inst.hpp>
#ifndef Q
#define Q __vector__
#endif
extern "C" __global__ Q void k(__gm__ float* x) {
    pipe_barrier(PIPE_ALL);
}
