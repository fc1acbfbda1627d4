// Empty tasks in one chain for each element of a tensor. The runtime finds each task's predecessor.
#include "pto_orchestration_api.h"

extern "C" void aicpu_orchestration_entry(const ChipTaskArgs& orch_args) {
    const ChipTensor& links = orch_args.tensor(0).ref();
    const uint64_t tasks = orch_args.scalar(0);
    for (uint32_t i = 0; i < tasks; ++i) {
        const uint32_t one = 1, chain = i % links.shapes[0];
        const ChipTensor link = links.view(&one, &chain);
        CoreTaskArgs task;
        task.add_inout(link);
        rt_submit_aiv_task(0, task);
    }
}
