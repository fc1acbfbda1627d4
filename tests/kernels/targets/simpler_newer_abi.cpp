// The kernel's own structs give the layouts of simpler's records.
#include <pto/pto-inst.hpp>
struct alignas(64) HbgTensor {
    struct {
        uint64_t addr, size;
    } buffer;
    uint64_t owner, start_offset;
    int32_t version;
    uint8_t ndims, dtype;
    bool manual_dep, is_contiguous;
    uint8_t address_space;
    uint32_t shapes[5];
};
struct Global {
    int32_t sub_block_id;
    uint64_t dma_workspace[2];
    uint64_t l2_cache_offset;
};
extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
    __gm__ HbgTensor* t = reinterpret_cast<__gm__ HbgTensor*>(args[0]);
    __gm__ half* x = reinterpret_cast<__gm__ half*>(t->buffer.addr);
    cce::printf("dtype=%d contiguous=%d l2_offset=%#lx\n", t->dtype, t->is_contiguous,
                ((Global*)args[49])->l2_cache_offset);
    pipe_barrier(PIPE_ALL);
}
