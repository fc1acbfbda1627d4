// Names that pto-isa and simpler have had since late August 2026, one for each CASE.
#include <pto/pto-inst.hpp>
#include "intrinsic.h"
#include "tensor.h"
using namespace pto;
extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
#if CASE == 1
    __gm__ TaskTensor* x_tensor = reinterpret_cast<__gm__ TaskTensor*>(args[0]);
#else
    __gm__ Tensor* x_tensor = reinterpret_cast<__gm__ Tensor*>(args[0]);
#endif
    __gm__ float* x = reinterpret_cast<__gm__ float*>(x_tensor->buffer.addr) + x_tensor->start_offset;
#if CASE == 2
    x += get_l2_cache_offset(args) / sizeof(float);
#endif
    Tile<TileType::Vec, float, 1, 64> t;
    TASSIGN(t, 0);
    GlobalTensor<float, pto::Shape<1, 1, 1, 1, 64>, pto::Stride<64, 64, 64, 64, 1>> g(x);
#if CASE == 3
    TLOAD<pto::TLoadL2Hint::NotAllocKeep>(t, g);
#else
    TLOAD(t, g);
#endif
    pipe_barrier(PIPE_ALL);
#if CASE == 4
    TMULA(t, t, t);
#elif CASE == 5
    TMADD(t, t, t);
#endif
    pipe_barrier(PIPE_ALL);
#if CASE == 6
    TSTORE<pto::TStoreL2Hint::NotAllocClean>(g, t);
#else
    TSTORE(g, t);
#endif
    pipe_barrier(PIPE_ALL);
}
