// Follows an orchestration file, and fills its runtime's table of operations with calls of aicsim. It uses
// the types of whichever headers that file included.
#pragma once

#include <aicsim/orchestration_abi.hpp>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace aicsim_adapter {

using aicsim::abi::Submission;
using aicsim::abi::TaskTensor;

constexpr int kInvalidArguments = 5;
constexpr int kMostTensors = 256, kMostScalars = 128;

inline TaskTensor tensor_of(const ChipTensor& from) {
    TaskTensor tensor;
    tensor.address = from.buffer.addr;
    tensor.bytes = from.buffer.size;
    tensor.creator = from.owner_task_id.raw;
    tensor.first = from.start_offset;
    tensor.version = from.version;
    tensor.rank = from.ndims;
    for (uint32_t axis = 0; axis < tensor.rank && axis < TaskTensor::kMostAxes; ++axis) {
        tensor.shape[axis] = from.shapes[axis];
        tensor.strides[axis] = from.strides[axis];
    }
    tensor.type = static_cast<uint8_t>(from.dtype);
    tensor.element_bytes = get_element_size(from.dtype);
    tensor.is_manual = from.manual_dep;
    return tensor;
}

// Only one of the runtimes has initial values. aicsim writes them, when the output has an address.
template <class Info>
auto take_initial_value(Info& info, int /*preferred*/) -> decltype(info.initial_value + 0) {
    const bool had_one = info.has_initial_value;
    info.has_initial_value = false;
    return had_one ? info.initial_value : 0;
}
template <class Info>
uint64_t take_initial_value(Info& /*info*/, long /*otherwise*/) {
    return 0;
}

inline ChipTensor tensor_at(uint64_t address, TensorCreateInfo info) {
    ChipTensor tensor{};
    take_initial_value(info, 0);
    init_tensor_from_create_info(tensor, info, reinterpret_cast<void*>(address), info.buffer_size_bytes());
    return tensor;
}

template <class Arguments>
TaskTensor argument_of(const Arguments& arguments, int index) {
    const TensorArgType tag = arguments.tag(index);
    if (tag == TensorArgType::OUTPUT) {
        TensorCreateInfo info = arguments.tensor(index).create_info();
        TaskTensor output = tensor_of(tensor_at(0, info));
        output.use = TaskTensor::Use::NewOutput;
        output.initial_value = take_initial_value(info, 0);
        return output;
    }
    TaskTensor tensor = tensor_of(arguments.tensor(index).ref());
    tensor.use = tag == TensorArgType::INPUT             ? TaskTensor::Use::Input
                 : tag == TensorArgType::INOUT           ? TaskTensor::Use::InOut
                 : tag == TensorArgType::OUTPUT_EXISTING ? TaskTensor::Use::Output
                                                         : TaskTensor::Use::NoDependency;
    return tensor;
}

// The targets name it differently.
template <class Spec>
auto blocks_of(const Spec& spec, int /*preferred*/) -> decltype(spec.block_num()) {
    return spec.block_num();
}
template <class Spec>
int blocks_of(const Spec& spec, long /*otherwise*/) {
    return spec.core_num();
}

inline void add_predicate(const CoreTaskPredicate& predicate, Submission& submission) {
    using Comparison = Submission::Comparison;
    const PredicateOp op = predicate.op;
    if (op == PredicateOp::NONE || predicate.operand.tensor == nullptr) return;
    submission.comparison = op == PredicateOp::EQ   ? Comparison::Equal
                            : op == PredicateOp::NE ? Comparison::NotEqual
                            : op == PredicateOp::GT ? Comparison::Greater
                            : op == PredicateOp::LT ? Comparison::Less
                            : op == PredicateOp::GE ? Comparison::AtLeast
                                                    : Comparison::AtMost;
    submission.operand = {tensor_of(*predicate.operand.tensor), predicate.operand.ndims,
                          predicate.operand.indices};
    submission.target = predicate.target;
}

template <class Arguments>
TaskOutputTensors submit(Submission::Kind kind, const MixedKernels& kernels, const Arguments& arguments) {
    Submission submission;
    submission.kind = kind;
    if (arguments.has_error)
        submission.error = arguments.error_msg != nullptr ? arguments.error_msg : "bad arguments";
    submission.kernels[0] = kernels.aic_kernel_id;
    submission.kernels[1] = kernels.aiv0_kernel_id;
    submission.kernels[2] = kernels.aiv1_kernel_id;
    submission.blocks = blocks_of(arguments.launch_spec, 0);
    submission.starts_together = arguments.launch_spec.require_sync_start();
    add_predicate(arguments.predicate(), submission);

    const int tensors = submission.tensor_count = arguments.tensor_count();
    submission.tensors = static_cast<TaskTensor*>(__builtin_alloca(tensors * sizeof(TaskTensor) + 1));
    for (int i = 0; i < tensors; ++i) submission.tensors[i] = argument_of(arguments, i);
    uint64_t scalars[kMostScalars];
    submission.scalars = scalars;
    submission.scalar_count = arguments.scalar_count();
    for (int i = 0; i < arguments.scalar_count(); ++i) scalars[i] = arguments.scalar(i);
    static_assert(sizeof(PTO2TaskId) == sizeof(uint64_t));
    submission.dependencies = reinterpret_cast<const uint64_t*>(arguments.explicit_deps_data());
    submission.dependency_count = arguments.explicit_dep_count();

    const PTO2TaskId id{aicsim_submit(&submission)};
    TaskOutputTensors outputs;
    outputs.set_task_id(id);
    for (int i = 0; i < tensors; ++i) {
        if (submission.tensors[i].use != TaskTensor::Use::NewOutput) continue;
        // It is never freed, so that a use after its scope is reported and does no harm.
        auto* output =
            new ChipTensor(tensor_at(submission.tensors[i].address, arguments.tensor(i).create_info()));
        output->owner_task_id = id;
        outputs.materialize_output(*output);
    }
    return outputs;
}

// The graph's body then runs at once, as it does when it cannot be recorded.
template <class Result, class Arguments>
void fill_graph_begin(Result (*&slot)(PTO2Runtime*, uint64_t, const Arguments&)) {
    slot = [](PTO2Runtime*, uint64_t, const Arguments& arguments) {
        Result result{};
        result.task_id = submit(Submission::Kind::Graph, {}, arguments).task_id();
        return result;
    };
}
template <class Operations>
auto add_graphs(Operations& operations, int /*preferred*/) -> decltype(operations.graph_begin, void()) {
    fill_graph_begin(operations.graph_begin);
}
template <class Operations>
void add_graphs(Operations& /*operations*/, long /*otherwise*/) {}

#define AICSIM_FORMAT(text, format)                                                 \
    char text[1024];                                                                \
    va_list values;                                                                 \
    va_start(values, format);                                                       \
    std::vsnprintf(text, sizeof text, (format) != nullptr ? (format) : "", values); \
    va_end(values)

inline void log(const char* function, const char* format, ...) {
    AICSIM_FORMAT(text, format);
    aicsim_log(function, text);
}
inline void log_nothing(const char* /*function*/, const char* /*format*/, ...) {}
inline void report_fatal(PTO2Runtime* /*runtime*/, int32_t code, const char* /*function*/, const char* format,
                         ...) {
    AICSIM_FORMAT(text, format);
    aicsim_give_up(code, text);
}

inline uint64_t access_element(const ChipTensor& tensor, uint32_t rank, const uint32_t* indices,
                               uint64_t value, bool writes) {
    const aicsim::abi::TensorElement element{tensor_of(tensor), rank, indices};
    aicsim_access_element(&element, &value, writes);
    return value;
}

inline PTO2RuntimeOps operations() {
    using Kind = Submission::Kind;
    PTO2RuntimeOps table{};
    table.submit_task = [](PTO2Runtime*, const MixedKernels& kernels, const CoreTaskArgs& arguments) {
        return submit(Kind::Kernel, kernels, arguments);
    };
    table.submit_dummy_task = [](PTO2Runtime*, const CoreTaskArgs& arguments) {
        return submit(Kind::Dummy, {}, arguments);
    };
    table.alloc_tensors = [](PTO2Runtime*, const CoreTaskArgs& arguments) {
        return submit(Kind::Allocation, {}, arguments);
    };
    table.scope_begin = [](PTO2Runtime* runtime) {
        aicsim_begin_scope(runtime->pending_scope_mode == PTO2ScopeMode::MANUAL);
    };
    table.scope_end = [](PTO2Runtime*) { aicsim_end_scope(); };
    table.orchestration_done = [](PTO2Runtime*) {};
    table.is_fatal = [](PTO2Runtime*) { return false; };
    table.report_fatal = report_fatal;
    table.log_error = table.log_warn = log;
    table.log_timing = table.log_info = table.log_debug = log_nothing;
    table.get_tensor_data = [](PTO2Runtime*, const ChipTensor& tensor, uint32_t rank,
                               const uint32_t* indices) {
        return access_element(tensor, rank, indices, 0, false);
    };
    table.set_tensor_data = [](PTO2Runtime*, const ChipTensor& tensor, uint32_t rank, const uint32_t* indices,
                               uint64_t value) { access_element(tensor, rank, indices, value, true); };
    table.available_cluster_count = [](PTO2Runtime*) { return aicsim_cluster_count(); };
    table.available_aiv_count = [](PTO2Runtime*) { return 2 * aicsim_cluster_count(); };
    add_graphs(table, 0);
    return table;
}

inline ChipTensor argument_for(const TaskTensor& given) {
    return make_tensor_strided(reinterpret_cast<void*>(given.address), given.shape, given.strides, given.rank,
                               static_cast<DataType>(given.type));
}

}  // namespace aicsim_adapter

extern "C" PTO2Runtime* framework_current_runtime() {
    static const PTO2RuntimeOps operations = aicsim_adapter::operations();
    static PTO2Runtime runtime{&operations, PTO2ScopeMode::AUTO};
    return &runtime;
}

void assert_impl(const char* condition, const char* /*file*/, int /*line*/) {
    char text[1024];
    std::snprintf(text, sizeof text, "the assertion `%s` fails", condition);
    aicsim_give_up(0, text);
    __builtin_trap();
}

extern "C" void aicsim_orchestrate(const aicsim::abi::OrchestrationCall* call) {
    using namespace aicsim_adapter;
    ChipTensor tensors[kMostTensors];
    ChipTaskArgs arguments;
    for (uint32_t i = 0; i < call->tensor_count; ++i) {
        tensors[i] = argument_for(call->tensors[i]);
        tensors[i].buffer.size = call->tensors[i].bytes;
        arguments.add_input(tensors[i]);
    }
    for (uint32_t i = 0; i < call->scalar_count; ++i) arguments.add_scalar(call->scalars[i]);
    if (arguments.has_error) aicsim_give_up(kInvalidArguments, arguments.error_msg);
    if (call->config != nullptr) {
        const int expected =
            reinterpret_cast<PTO2OrchestrationConfig (*)(const ChipTaskArgs&)>(call->config)(arguments)
                .expected_arg_count;
        const int given = call->tensor_count + call->scalar_count;
        char text[128];
        std::snprintf(text, sizeof text, "it expects %d arguments, and has been given %d", expected, given);
        if (given < expected) aicsim_give_up(0, text);
    }
    reinterpret_cast<void (*)(const ChipTaskArgs&)>(call->entry)(arguments);
}
