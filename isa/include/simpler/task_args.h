// The arguments of a task, where there is no checkout of simpler.
#pragma once

#include "tensor_views.h"

constexpr int MAX_TENSOR_ARGS = 32, MAX_SCALAR_ARGS = 16;

enum class TensorArgType { INPUT, OUTPUT, INOUT, OUTPUT_EXISTING, NO_DEP };
enum class PredicateOp : uint8_t { NONE, EQ, NE, GT, LT, GE, LE };

struct CoreTaskPredicate {
    struct {
        const ChipTensor* tensor = nullptr;
        uint32_t ndims = 0;
        uint32_t indices[MAX_TENSOR_DIMS] = {};
    } operand;
    PredicateOp op = PredicateOp::NONE;
    int64_t target = 0;
};

class PTO2LaunchSpec {
public:
    int block_num() const { return blocks_; }
    void set_block_num(int16_t blocks) { blocks_ = blocks; }
    void set_core_num(int16_t blocks) { blocks_ = blocks; }
    bool require_sync_start() const { return starts_together_; }
    void set_require_sync_start(bool is_required) { starts_together_ = is_required; }

private:
    int blocks_ = 1;
    bool starts_together_ = false;
};

// As in simpler, it points to the caller's tensors and ids, which must last until the task is submitted.
template <int kMostTensors, int kMostScalars>
class Arg {
public:
    struct Slot {
        const void* object;
        TensorArgType tag;

        const ChipTensor& ref() const { return *static_cast<const ChipTensor*>(object); }
        const TensorCreateInfo& create_info() const { return *static_cast<const TensorCreateInfo*>(object); }
    };

    template <class... Tensors>
    void add_input(Tensors&... tensors) {
        (add(tensors, TensorArgType::INPUT), ...);
    }
    template <class... Tensors>
    void add_inout(Tensors&... tensors) {
        (add(tensors, TensorArgType::INOUT), ...);
    }
    template <class... Tensors>
    void add_no_dep(Tensors&... tensors) {
        (add(tensors, TensorArgType::NO_DEP), ...);
    }
    template <class... Outputs>
    void add_output(Outputs&... outputs) {
        (add_one_output(outputs), ...);
    }
    template <class... Values>
    void add_scalar(Values... values) {
        (add_word(to_u64(values)), ...);
    }
    void add_scalars(const uint64_t* values, int count) {
        for (int i = 0; i < count; ++i) add_scalar(values[i]);
    }
    void add_scalars_i32(const int32_t* values, int count) {
        for (int i = 0; i < count; ++i) add_scalar(values[i]);
    }

    void set_dependencies(const PTO2TaskId* ids, uint32_t count) {
        if (count > 0 && dependency_count_ > 0) set_error("set_dependencies is called twice for one task");
        dependencies_ = ids;
        dependency_count_ = count;
    }
    void set_predicate(const CoreTaskPredicate& predicate) { predicate_ = predicate; }
    // These tune or observe the real scheduler, and change no order.
    void set_allow_early_resolve(bool /*is_allowed*/ = true) {}
    void set_task_timing_slot(int32_t /*slot*/) {}
    template <class... Arguments>
    void dump(Arguments&... /*arguments*/) {}

    void set_error(const char* message) {
        if (!has_error) error_msg = message;
        has_error = true;
    }
    void reset() {
        tensor_count_ = scalar_count_ = dependency_count_ = 0;
        predicate_ = {};
        has_error = false;
    }

    int tensor_count() const { return tensor_count_; }
    int scalar_count() const { return scalar_count_; }
    const Slot& tensor(int index) const {
        always_assert(index < tensor_count_);
        return tensors_[index];
    }
    TensorArgType tag(int index) const { return tensor(index).tag; }
    uint64_t scalar(int index) const {
        always_assert(index < scalar_count_);
        return scalars_[index];
    }
    const PTO2TaskId* explicit_deps_data() const { return dependencies_; }
    uint32_t explicit_dep_count() const { return dependency_count_; }
    const CoreTaskPredicate& predicate() const { return predicate_; }

    PTO2LaunchSpec launch_spec;
    bool has_error = false;
    const char* error_msg = nullptr;

private:
    void add(const ChipTensor& tensor, TensorArgType tag) { add_slot({&tensor, tag}); }
    void add_one_output(const ChipTensor& tensor) { add(tensor, TensorArgType::OUTPUT_EXISTING); }
    void add_one_output(const TensorCreateInfo& info) { add_slot({&info, TensorArgType::OUTPUT}); }
    void add_slot(Slot slot) {
        if (scalar_count_ > 0) return set_error("a tensor is added after a scalar");
        if (tensor_count_ == kMostTensors) return set_error("too many tensors");
        tensors_[tensor_count_++] = slot;
    }
    void add_word(uint64_t word) {
        if (scalar_count_ == kMostScalars) return set_error("too many scalars");
        scalars_[scalar_count_++] = word;
    }

    Slot tensors_[kMostTensors];
    uint64_t scalars_[kMostScalars];
    int tensor_count_ = 0, scalar_count_ = 0;
    const PTO2TaskId* dependencies_ = nullptr;
    uint32_t dependency_count_ = 0;
    CoreTaskPredicate predicate_;
};

using CoreTaskArgs = Arg<MAX_TENSOR_ARGS, MAX_SCALAR_ARGS>;
using GraphTaskArgs = Arg<128, 64>;
struct ChipTaskArgs : Arg<256, 128> {};

class TaskOutputTensors {
public:
    bool empty() const { return count_ == 0; }
    uint32_t size() const { return count_; }
    const ChipTensor& get_ref(uint32_t index) const {
        always_assert(index < count_);
        return *outputs_[index];
    }
    PTO2TaskId task_id() const { return id_; }

    void materialize_output(const ChipTensor& tensor) { outputs_[count_++] = &tensor; }
    void set_task_id(PTO2TaskId id) { id_ = id; }

private:
    PTO2TaskId id_ = PTO2TaskId::invalid();
    uint32_t count_ = 0;
    const ChipTensor* outputs_[MAX_TENSOR_ARGS];
};
