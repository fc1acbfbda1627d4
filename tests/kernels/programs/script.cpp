// Follows a script of (action, rank, place) on rows and signals that every rank has.
#include <pto/comm/pto_comm_inst.hpp>
#include <pto/pto-inst.hpp>

#include "platform_comm/comm_context.h"

using namespace pto;

enum Action { kEnd, kGet, kPut, kAdd, kNotify, kWait };

using Row = GlobalTensor<float, Shape<1, 1, 1, 1, 64>, pto::Stride<64, 64, 64, 64, 1>>;

template <class T>
AICORE __gm__ T* on_rank(__gm__ CommContext* context, int rank, __gm__ T* local) {
    const uint64_t offset = reinterpret_cast<uint64_t>(local) - context->windowsIn[context->rankId];
    return reinterpret_cast<__gm__ T*>(context->windowsIn[rank] + offset);
}

extern "C" __global__ AICORE void follow(__gm__ int32_t* script, __gm__ float* own, __gm__ float* rows,
                                         __gm__ int32_t* signals, __gm__ CommContext* context) {
    Tile<TileType::Vec, float, 1, 64> staging;
    TASSIGN(staging, 0);
    pipe_barrier(PIPE_ALL);
    for (; script[0] != kEnd; script += 3) {
        Row mine(own), theirs(on_rank(context, script[1], rows + 64 * script[2]));
        comm::Signal signal(on_rank(context, script[1], signals + 16 * script[2]));
        if (script[0] == kGet) comm::TGET(mine, theirs, staging);
        if (script[0] == kPut) comm::TPUT(theirs, mine, staging);
        if (script[0] == kAdd) comm::TPUT<AtomicType::AtomicAdd>(theirs, mine, staging);
        if (script[0] == kNotify) comm::TNOTIFY(signal, 1, comm::NotifyOp::AtomicAdd);
        if (script[0] == kWait) comm::TWAIT(signal, 1, comm::WaitCmp::GE);
        pipe_barrier(PIPE_ALL);
    }
}
