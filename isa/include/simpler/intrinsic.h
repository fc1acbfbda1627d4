// What the simpler runtime tells a kernel through the last two slots of `args`.
#pragma once

#include <cstdint>

#include "common/dma_workspace.h"

constexpr int32_t SPMD_LOCAL_CONTEXT_INDEX = 48;
constexpr int32_t SPMD_GLOBAL_CONTEXT_INDEX = 49;
constexpr int32_t PAYLOAD_LOCAL_CONTEXT_INDEX = SPMD_LOCAL_CONTEXT_INDEX;
constexpr int32_t PAYLOAD_GLOBAL_CONTEXT_INDEX = SPMD_GLOBAL_CONTEXT_INDEX;

struct LocalContext {
    int32_t block_idx;
    int32_t block_num;
};

struct GlobalContext {
    int32_t sub_block_id;
    uint64_t dma_workspace[DMA_WORKSPACE_KIND_COUNT];
    uint64_t l2_cache_offset;
};

inline int32_t get_block_idx(int64_t* args) {
    return reinterpret_cast<LocalContext*>(args[SPMD_LOCAL_CONTEXT_INDEX])->block_idx;
}

inline int32_t get_block_num(int64_t* args) {
    return reinterpret_cast<LocalContext*>(args[SPMD_LOCAL_CONTEXT_INDEX])->block_num;
}

inline int32_t get_sub_block_id(int64_t* args) {
    return reinterpret_cast<GlobalContext*>(args[SPMD_GLOBAL_CONTEXT_INDEX])->sub_block_id;
}

// From an address to its alias that takes no room in L2. Here there is no alias.
inline uint64_t get_l2_cache_offset(int64_t* args) {
    return reinterpret_cast<GlobalContext*>(args[SPMD_GLOBAL_CONTEXT_INDEX])->l2_cache_offset;
}

inline uint8_t* get_dma_workspace(int64_t* args, int kind) {
    if (kind < 0 || kind >= DMA_WORKSPACE_KIND_COUNT) return nullptr;
    const auto* context = reinterpret_cast<GlobalContext*>(args[SPMD_GLOBAL_CONTEXT_INDEX]);
    return reinterpret_cast<uint8_t*>(context->dma_workspace[kind]);
}
