// Queues and buffers.
#pragma once

#include "kernel_tensor.h"

namespace AscendC {

inline uint8_t taken_ids[8][8];

inline int take_id(pipe_t from, pipe_t to) {
    const int id = sff0(taken_ids[from][to]);
    taken_ids[from][to] |= 1 << id;
    set_flag(from, to, (event_t)id);
    return id;
}

inline void wait_for_id(pipe_t from, pipe_t to, int& id) {
    if (id < 0) return;
    wait_flag(from, to, (event_t)id);
    taken_ids[from][to] &= ~(1 << id);
    id = -1;
}

template <TPosition position, int depth>
struct TQueBind {
    static constexpr pipe_t kFrom = position == TPosition::VECIN ? PIPE_MTE2 : PIPE_V;
    static constexpr pipe_t kTo = position == TPosition::VECIN ? PIPE_V : PIPE_MTE3;

    TBufType* bufStart = nullptr;
    int bufNum = 0, usedCount = 0, next = 0, head = 0;
    TBufHandle waiting[depth] = {};

    template <class T>
    LocalTensor<T> AllocTensor();
    void EnQue(TBufHandle buffer);
    TBufHandle DeQue();
    void FreeBuffer(TBufHandle buffer);
    Place GetBufferAddr(TBufHandle buffer);

    template <class T>
    void EnQue(const LocalTensor<T>& tensor) {
        EnQue(tensor.address_.bufferHandle);
    }
    template <class T>
    LocalTensor<T> DeQue() {
        return {GetBufferAddr(DeQue())};
    }
    template <class T>
    void FreeTensor(const LocalTensor<T>& tensor) {
        FreeBuffer(tensor.address_.bufferHandle);
    }

    ~TQueBind() {
        for (int i = 0; i < bufNum; ++i) {
            if (bufStart[i].state == 0) wait_for_id(kTo, kFrom, bufStart[i].flag);
        }
    }
};

template <TPosition position, int depth>
template <class T>
__aicore__ inline LocalTensor<T> TQueBind<position, depth>::AllocTensor() {
    while (bufStart[next].state != 0) next = (next + 1) % bufNum;
    TBufType& buffer = bufStart[next];
    next = (next + 1) % bufNum;
    buffer.state = 1;
    wait_for_id(kTo, kFrom, buffer.flag);
    return {GetBufferAddr(&buffer)};
}

template <TPosition position, int depth>
__aicore__ inline void TQueBind<position, depth>::EnQue(TBufHandle buffer) {
    waiting[(head + usedCount++) % depth] = buffer;
    static_cast<TBufType*>(buffer)->flag = take_id(kFrom, kTo);
}

template <TPosition position, int depth>
__aicore__ inline TBufHandle TQueBind<position, depth>::DeQue() {
    TBufHandle buffer = waiting[head];
    head = (head + 1) % depth;
    --usedCount;
    wait_for_id(kFrom, kTo, static_cast<TBufType*>(buffer)->flag);
    return buffer;
}

template <TPosition position, int depth>
__aicore__ inline void TQueBind<position, depth>::FreeBuffer(TBufHandle buffer) {
    static_cast<TBufType*>(buffer)->state = 0;
    static_cast<TBufType*>(buffer)->flag = take_id(kTo, kFrom);
}

template <TPosition position, int depth>
__aicore__ inline Place TQueBind<position, depth>::GetBufferAddr(TBufHandle buffer) {
    const auto* held = static_cast<TBufType*>(buffer);
    return {buffer, held->address, held->dataLen, (uint8_t)position};
}

template <TPosition position, int depth>
using TQue = TQueBind<position, depth>;

template <TPosition position>
struct TBuf {
    TBufType* bufStart = nullptr;
    uint32_t bufLen = 0;

    template <class T>
    LocalTensor<T> Get(uint32_t count);
    template <class T>
    LocalTensor<T> Get() {
        return Get<T>(bufLen / sizeof(T));
    }
};

template <TPosition position>
template <class T>
__aicore__ inline LocalTensor<T> TBuf<position>::Get(uint32_t count) {
    return {{bufStart, bufStart->address, count * (uint32_t)sizeof(T), (uint8_t)position}};
}

struct TPipe {
    TBufType buffers[16];
    uint32_t count = 0, top = 0;

    TBufType* reserve(int more, uint32_t bytes) {
        for (int i = 0; i < more; ++i, top += bytes) buffers[count++] = {0, top, bytes, -1};
        return buffers + count - more;
    }
    template <TPosition position, int depth>
    void InitBuffer(TQueBind<position, depth>& queue, int more, uint32_t bytes) {
        queue.bufStart = reserve(more, bytes);
        queue.bufNum = more;
    }
    template <TPosition position>
    void InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
        buffer.bufStart = reserve(1, bytes);
        buffer.bufLen = bytes;
    }

    ~TPipe() { pipe_barrier(PIPE_ALL); }
};

}  // namespace AscendC
