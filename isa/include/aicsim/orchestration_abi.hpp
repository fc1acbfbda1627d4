// Between the adapter that is compiled with a simpler orchestration and aicsim. Nothing here depends on
// simpler's revision.
#pragma once

#include <cstdint>

namespace aicsim::abi {

inline constexpr uint64_t kNoTask = ~uint64_t{0};

struct TaskTensor {
    enum class Use : uint8_t { Input, NewOutput, InOut, Output, NoDependency };
    static constexpr uint32_t kMostAxes = 5;

    uint64_t address = 0, bytes = 0;  // of its buffer; for a new output aicsim fills them in
    uint64_t creator = kNoTask;
    uint64_t first = 0;  // in elements, as the strides are
    int32_t version = 0;
    uint32_t rank = 0;
    uint32_t shape[kMostAxes] = {}, strides[kMostAxes] = {};
    uint8_t type = 0, element_bytes = 1;
    bool is_manual = false;  // only its creator is waited for
    Use use = Use::Input;
    uint64_t initial_value = 0;  // of a new output
};

struct TensorElement {
    TaskTensor tensor;
    uint32_t rank = 0;
    const uint32_t* indices = nullptr;
};

struct Submission {
    enum class Kind : uint8_t { Kernel, Dummy, Allocation, Graph };
    enum class Comparison : uint8_t { None, Equal, NotEqual, Greater, Less, AtLeast, AtMost };

    Kind kind = Kind::Kernel;
    const char* error = nullptr;
    int32_t kernels[3] = {-1, -1, -1};  // for the cube core and the two vector cores
    int32_t blocks = 1;
    bool starts_together = false;
    TaskTensor* tensors = nullptr;
    const uint64_t* scalars = nullptr;
    const uint64_t* dependencies = nullptr;
    uint32_t tensor_count = 0, scalar_count = 0, dependency_count = 0;
    // The task runs only if the operand compares so with the target.
    Comparison comparison = Comparison::None;
    TensorElement operand;
    int64_t target = 0;
};

struct OrchestrationCall {
    void* entry;
    void* config;  // may be null
    const TaskTensor* tensors;
    const uint64_t* scalars;
    uint32_t tensor_count, scalar_count;
};

}  // namespace aicsim::abi

extern "C" {
// The adapter's.
void aicsim_orchestrate(const aicsim::abi::OrchestrationCall* call);

// Gives the task's id.
uint64_t aicsim_submit(aicsim::abi::Submission* submission);
void aicsim_begin_scope(bool is_manual);
void aicsim_end_scope();
// Reads `value` or writes it, once the tasks that it must follow have ended.
void aicsim_access_element(const aicsim::abi::TensorElement* element, uint64_t* value, bool writes);
int32_t aicsim_cluster_count();
void aicsim_log(const char* function, const char* text);
// It does not return.
void aicsim_give_up(int32_t code, const char* text);
}
