// What an orchestration calls, for both of simpler's runtimes, where there is no checkout of it.
#pragma once

#include <algorithm>
#include <cstring>

#include "task_args.h"

constexpr int32_t INVALID_KERNEL_ID = -1;
constexpr int32_t PTO2_ERROR_INVALID_ARGS = 5, PTO2_ERROR_EXPLICIT_ORCH_FATAL = 9;

struct MixedKernels {
    int32_t aic_kernel_id = INVALID_KERNEL_ID;
    int32_t aiv0_kernel_id = INVALID_KERNEL_ID;
    int32_t aiv1_kernel_id = INVALID_KERNEL_ID;
};

struct PTO2OrchestrationConfig {
    int expected_arg_count;
};

struct GraphSubmitResult {
    PTO2TaskId task_id = PTO2TaskId::invalid();
};

enum class PTO2ScopeMode : uint8_t { AUTO, MANUAL };

struct PTO2Runtime {
    const struct PTO2RuntimeOps* ops;
    PTO2ScopeMode pending_scope_mode;
};

struct PTO2RuntimeOps {
    using Action = void (*)(PTO2Runtime*);
    using Count = int32_t (*)(PTO2Runtime*);
    using Logger = void (*)(const char*, const char*, ...);
    using Submit = TaskOutputTensors (*)(PTO2Runtime*, const CoreTaskArgs&);

    TaskOutputTensors (*submit_task)(PTO2Runtime*, const MixedKernels&, const CoreTaskArgs&);
    Submit submit_dummy_task, alloc_tensors;
    GraphSubmitResult (*graph_begin)(PTO2Runtime*, uint64_t, const GraphTaskArgs&);
    Action scope_begin, scope_end, orchestration_done;
    Count available_cluster_count, available_aiv_count;
    Logger log_error, log_warn, log_timing, log_info, log_debug;
    bool (*is_fatal)(PTO2Runtime*);
    void (*report_fatal)(PTO2Runtime*, int32_t, const char*, const char*, ...);
    uint64_t (*get_tensor_data)(PTO2Runtime*, const ChipTensor&, uint32_t, const uint32_t*);
    void (*set_tensor_data)(PTO2Runtime*, const ChipTensor&, uint32_t, const uint32_t*, uint64_t);
};

extern "C" PTO2Runtime* framework_current_runtime();
#define AICSIM_RUNTIME(operation, ...) \
    framework_current_runtime()->ops->operation(framework_current_runtime(), ##__VA_ARGS__)

// Arguments that keep their own list of dependencies.
template <size_t kMostDependencies = 16>
class CoreTaskArgsWithDeps : public CoreTaskArgs {
public:
    template <class... Ids>
    void add_dep(Ids... ids) {
        const uint32_t count = explicit_dep_count() + sizeof...(ids);
        if (count > kMostDependencies) return set_error("too many dependencies");
        PTO2TaskId* next = ids_ + explicit_dep_count();
        ((*next++ = ids), ...);
        set_dependencies(nullptr, 0);
        set_dependencies(ids_, count);
    }
    template <class... Ids>
    void add_dep_wait(Ids... ids) {
        add_dep(ids...);
    }

private:
    PTO2TaskId ids_[kMostDependencies];
};

inline TaskOutputTensors rt_submit_task(const MixedKernels& kernels, const CoreTaskArgs& arguments) {
    return AICSIM_RUNTIME(submit_task, kernels, arguments);
}
inline TaskOutputTensors rt_submit_aic_task(int32_t kernel, const CoreTaskArgs& arguments) {
    return rt_submit_task({kernel}, arguments);
}
inline TaskOutputTensors rt_submit_aiv_task(int32_t kernel, const CoreTaskArgs& arguments) {
    return rt_submit_task({INVALID_KERNEL_ID, kernel}, arguments);
}
inline TaskOutputTensors rt_submit_dummy_task(const CoreTaskArgs& arguments) {
    return AICSIM_RUNTIME(submit_dummy_task, arguments);
}

inline TaskOutputTensors alloc_tensors(const CoreTaskArgs& arguments) {
    return AICSIM_RUNTIME(alloc_tensors, arguments);
}
inline TaskOutputTensors alloc_tensors(const TensorCreateInfo* infos, uint32_t count) {
    CoreTaskArgs arguments;
    for (uint32_t i = 0; i < count; ++i) arguments.add_output(infos[i]);
    return alloc_tensors(arguments);
}
template <class... More>
TaskOutputTensors alloc_tensors(const TensorCreateInfo& first, const More&... more) {
    const TensorCreateInfo infos[] = {first, more...};
    return alloc_tensors(infos, 1 + sizeof...(more));
}

// A key only tells the real runtime which recording to use again.
#define GRAPH_KEY(name) \
    uint64_t {          \
        0               \
    }
template <class... Settings>
GraphSubmitResult rt_submit_graph(uint64_t key, void (*body)(const GraphTaskArgs&, Settings...),
                                  const GraphTaskArgs& arguments, Settings... settings) {
    const GraphSubmitResult result = AICSIM_RUNTIME(graph_begin, key, arguments);
    body(arguments, settings...);
    return result;
}
template <class... Settings>
GraphSubmitResult rt_submit_graph(void (*body)(const GraphTaskArgs&, Settings...),
                                  const GraphTaskArgs& arguments, Settings... settings) {
    return rt_submit_graph(0, body, arguments, settings...);
}

inline void rt_scope_begin(PTO2ScopeMode mode = PTO2ScopeMode::AUTO) {
    framework_current_runtime()->pending_scope_mode = mode;
    AICSIM_RUNTIME(scope_begin);
}
inline void rt_scope_end() {
    AICSIM_RUNTIME(scope_end);
}

struct PTO2ScopeGuard {
    explicit PTO2ScopeGuard(PTO2ScopeMode mode = PTO2ScopeMode::AUTO) { rt_scope_begin(mode); }
    ~PTO2ScopeGuard() { rt_scope_end(); }
};
#define AICSIM_GUARD_NAMED(line) scope_guard_##line
#define AICSIM_GUARD(line) AICSIM_GUARD_NAMED(line)
#define PTO2_SCOPE_GUARD(...)               \
    PTO2ScopeGuard AICSIM_GUARD(__LINE__) { \
        __VA_ARGS__                         \
    }
#define PTO2_SCOPE(...) if (PTO2_SCOPE_GUARD(__VA_ARGS__); true)

template <class T = uint64_t>
T get_tensor_data(const ChipTensor& tensor, uint32_t rank, const uint32_t* indices) {
    return from_u64<T>(AICSIM_RUNTIME(get_tensor_data, tensor, rank, indices));
}
template <class T = uint64_t>
void set_tensor_data(const ChipTensor& tensor, uint32_t rank, const uint32_t* indices, T value) {
    AICSIM_RUNTIME(set_tensor_data, tensor, rank, indices, to_u64(value));
}

inline int32_t rt_available_cluster_count() {
    return AICSIM_RUNTIME(available_cluster_count);
}
inline int32_t rt_available_aiv_count() {
    return AICSIM_RUNTIME(available_aiv_count);
}
inline bool rt_is_fatal() {
    return AICSIM_RUNTIME(is_fatal);
}
inline void rt_orchestration_done() {
    AICSIM_RUNTIME(orchestration_done);
}

#define rt_report_fatal(code, ...) AICSIM_RUNTIME(report_fatal, code, __func__, __VA_ARGS__)
#define LOG_ERROR(...) framework_current_runtime()->ops->log_error(__func__, __VA_ARGS__)
#define LOG_WARN(...) framework_current_runtime()->ops->log_warn(__func__, __VA_ARGS__)
#define LOG_TIMING(...) framework_current_runtime()->ops->log_timing(__func__, __VA_ARGS__)
#define LOG_INFO(...) framework_current_runtime()->ops->log_info(__func__, __VA_ARGS__)
#define LOG_DEBUG(...) framework_current_runtime()->ops->log_debug(__func__, __VA_ARGS__)
