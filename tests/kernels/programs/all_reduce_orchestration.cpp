#include "pto_orchestration_api.h"

extern "C" void entry(const ChipTaskArgs& orch_args) {
    const ChipTensor& mine = orch_args.tensor(0).ref();
    const ChipTensor& out = orch_args.tensor(1).ref();
    const ChipTensor& shared = orch_args.tensor(2).ref();
    const uint64_t comm_ctx = orch_args.scalar(0);
    CoreTaskArgs task;
    task.add_input(mine);
    task.add_output(out);
    task.add_inout(shared);
    task.add_scalar(comm_ctx);
    rt_submit_aiv_task(0, task);
}
