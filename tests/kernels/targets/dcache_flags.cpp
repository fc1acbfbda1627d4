// With --cce-no-dcache-flush the store is dropped at exit.
#include <acl/acl.h>
#include <cstdio>
#include <pto/pto-inst.hpp>
__global__ AICORE void k(__gm__ int* out) {
    out[0] = 7;
}
int main() {
    void* p;
    int v;
    aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&p, 64, ACL_MEM_MALLOC_HUGE_FIRST);
    k<<<1, nullptr, nullptr>>>((int*)p);
    aclrtSynchronizeDevice(), aclrtMemcpy(&v, 4, p, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d\n", v);
}
