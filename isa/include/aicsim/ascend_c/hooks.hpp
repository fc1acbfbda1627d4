// The calls that aicsim puts into its copy of the vendor's headers. They tell the simulator of tensors and
// queues, of which no intrinsic knows.
#pragma once

#include "aicsim/operand.hpp"

namespace aicsim::ascend_c {

// Of a TPosition.
inline abi::Space space_of(uint8_t position);

// `place` counts the arguments of the call from 0, with the object of a method first.
template <class Address>
AICSIM_UNTRACED void takes_tensor(int place, const Address& tensor) {
    call("ascend_c.tensor", {place, tensor.bufferHandle, tensor.bufferAddr, tensor.dataLen,
                             static_cast<int>(space_of(tensor.logicPos))});
}

// The kernel is given a reference, and makes the access itself.
AICSIM_UNTRACED inline void lends_element() {
    call("ascend_c.element");
}

template <class Buffer>
AICSIM_UNTRACED void lends_plain_buffer(const Buffer* buffer, uint32_t bytes) {
    if (buffer == nullptr) call("ascend_c.no_buffer");
    call("ascend_c.plain_buffer", {0, buffer, buffer->address, bytes});
}

template <class Buffer>
AICSIM_UNTRACED void allocates(const void* queue, const Buffer* buffers, int count) {
    if (count == 0) call("ascend_c.no_buffer");
    int free = 0;
    for (int i = 0; i < count; ++i) free += static_cast<int>(buffers[i].state) == 0 ? 1 : 0;
    call("ascend_c.allocate", {queue, buffers, free, count});
}

// A queue of depth 0 keeps no list.
AICSIM_UNTRACED inline void enqueues(const void* queue, const void* buffer, int waiting, int depth) {
    call("ascend_c.enqueue", {queue, buffer, waiting, depth});
}

AICSIM_UNTRACED inline void dequeues(const void* queue, int waiting) {
    call("ascend_c.dequeue", {queue, 0, waiting, 0});
}

template <class Buffer>
AICSIM_UNTRACED void hands_out(const void* queue, const Buffer* buffer) {
    call("ascend_c.hand_out", {queue, buffer, buffer->address, buffer->dataLen});
}

AICSIM_UNTRACED inline void frees(const void* queue, const void* buffer) {
    call("ascend_c.free", {queue, buffer, 0, 0});
}

// The buffers of a pipe or a pool are given up, all at once.
AICSIM_UNTRACED inline void resets(const void* owner, uint64_t bytes) {
    call("ascend_c.reset", {owner, 0, bytes, 0});
}

// The runtime gives an operator this once its ranks have joined.
AICSIM_UNTRACED inline void needs_communicator(const void* context) {
    if (context == nullptr) call("ascend_c.no_communicator");
}

// The cube core empties Matmul's mailboxes once, before it serves them.
inline bool has_cleared_workspace = false;

}  // namespace aicsim::ascend_c

namespace AscendC {
inline void clearWorkspace(uint8_t* workspace);
}
