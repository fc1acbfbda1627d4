// Every rank adds its row to the sum of each, and reads its own sum when all have done so.
#include <pto/comm/pto_comm_inst.hpp>

#include "platform_comm/comm_context.h"
#include "rows.hpp"

#ifndef ARRIVALS
#define ARRIVALS context->rankNum
#endif

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    auto* context = reinterpret_cast<__gm__ CommContext*>(args[3]);
    Row mine = row_of(args, 0, 0);
    Row out = row_of(args, 1, 0);
    Row sum = row_of(args, 2, 0);
    auto* arrivals = reinterpret_cast<__gm__ int32_t*>(sum.data() + 64);
    RowTile staging;
    TASSIGN(staging, 0);
    for (uint32_t peer = 0; peer < context->rankNum; ++peer) {
        const int64_t distance = (int64_t(context->windowsIn[peer]) - context->windowsIn[context->rankId]);
        Row theirs(sum.data() + distance / 4);
        comm::Signal signal(arrivals + distance / 4);
        comm::TPUT<AtomicType::AtomicAdd>(theirs, mine, staging);
        pipe_barrier(PIPE_ALL);
        comm::TNOTIFY(signal, 1, comm::NotifyOp::AtomicAdd);
    }
    comm::Signal own(arrivals);
    comm::TWAIT(own, ARRIVALS, comm::WaitCmp::GE);
    comm::TGET(out, sum, staging);
    pipe_barrier(PIPE_ALL);
}
