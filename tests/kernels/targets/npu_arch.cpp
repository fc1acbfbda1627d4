// On a5 __NPU_ARCH__ is 3510, and only for device code.
#include <acl/acl.h>
#include <cstdio>
#include <pto/pto-inst.hpp>
using namespace pto;
__global__ AICORE void k(__gm__ float* x, __gm__ int* seen) {
#ifdef __NPU_ARCH__
    seen[0] = __NPU_ARCH__;
#endif
    Tile<TileType::Vec, float, 1, 64> t;
    TASSIGN(t, 0);
    GlobalTensor<float, Shape<1, 1, 1, 1, 64>, Stride<64, 64, 64, 64, 1>> g(x);
    TLOAD(t, g);
#if __NPU_ARCH__ == 3510
    TADD(t, t, t);  // no flag after the load
#endif
    pipe_barrier(PIPE_ALL);
    TSTORE(g, t);
}
int main() {
    void *x, *seen;
    aclInit(nullptr), aclrtSetDevice(0);
    aclrtMalloc(&x, 256, ACL_MEM_MALLOC_HUGE_FIRST), aclrtMalloc(&seen, 64, ACL_MEM_MALLOC_HUGE_FIRST);
    k<<<1, nullptr, nullptr>>>((float*)x, (int*)seen);
    aclrtSynchronizeDevice();
    int v;
    aclrtMemcpy(&v, 4, seen, 4, ACL_MEMCPY_DEVICE_TO_HOST);
#ifdef __NPU_ARCH__
    printf("device %d, host %d\n", v, __NPU_ARCH__);
#else
    printf("device %d, host undefined\n", v);
#endif
}
