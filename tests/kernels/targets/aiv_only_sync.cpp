// A launch that is declared AIV_ONLY has no cross-core scheduler.
#include <kernel_operator.h>
#include <pto/pto-inst.hpp>
extern "C" __global__ AICORE void k(__gm__ float* out) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    ffts_cross_core_sync(PIPE_MTE3, 1 | 0 << 4 | 3 << 8);
    wait_flag_dev(3);
}
