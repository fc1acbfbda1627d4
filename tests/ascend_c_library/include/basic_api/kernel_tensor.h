// Tensors, and the words that every kernel uses.
#pragma once

#define GM_ADDR __gm__ uint8_t*
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2
};

namespace AscendC {

enum class TPosition : uint8_t { VECIN, VECOUT, VECCALC, A1, B1, C1, TSCM, A2, B2, C2, CO1, C2PIPE2GM };
using TBufHandle = void*;

struct TBufType {
    int state;  // 0 while it is free
    uint32_t address, dataLen;
    int flag;  // the id for which its next owner waits, or -1
};

struct Place {
    TBufHandle bufferHandle;
    uint32_t bufferAddr, dataLen;
    uint8_t logicPos;
};

template <class T>
struct LocalTensor {
    Place address_;

    __ubuf__ T* data() const { return (__ubuf__ T*)(uint64_t)address_.bufferAddr; }
    LocalTensor operator[](uint32_t index) const {
        LocalTensor rest = *this;
        rest.address_.bufferAddr += index * sizeof(T);
        rest.address_.dataLen -= index * sizeof(T);
        return rest;
    }
    T GetValue(uint32_t index) const;
    void SetValue(uint32_t index, T value) const;
};

template <class T>
__aicore__ inline T LocalTensor<T>::GetValue(uint32_t index) const {
    return data()[index];
}

template <class T>
__aicore__ inline void LocalTensor<T>::SetValue(uint32_t index, T value) const {
    data()[index] = value;
}

template <class T>
struct GlobalTensor {
    __gm__ T* elements;

    void SetGlobalBuffer(__gm__ T* first) { elements = first; }
    GlobalTensor operator[](uint64_t index) const { return {elements + index}; }
};

inline int64_t GetBlockIdx() {
    return get_block_idx();
}
inline void SetSysWorkspaceForce(GM_ADDR) {}
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
    return workspace;
}

}  // namespace AscendC
