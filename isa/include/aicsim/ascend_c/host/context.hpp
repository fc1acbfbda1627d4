// The contexts through which an operator's host functions see one call of it.
#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "aicsim/ascend_c/host/platform.hpp"
#include "aicsim/ascend_c/host/types.hpp"

namespace gert {

struct ContinuousVector {
    const void* elements = nullptr;
    size_t count = 0;

    [[nodiscard]] size_t GetSize() const { return count; }
    [[nodiscard]] size_t GetCapacity() const { return count; }
    [[nodiscard]] const void* GetData() const { return elements; }
};

template <class T>
struct TypedContinuousVector : ContinuousVector {
    [[nodiscard]] const T* GetData() const { return static_cast<const T*>(elements); }
};

// Each attribute is a number, a text or a ContinuousVector, and only its user knows which.
struct RuntimeAttrs {
    std::vector<const void*> values;

    [[nodiscard]] size_t GetAttrNum() const { return values.size(); }
    template <class T>
    [[nodiscard]] const T* GetAttrPointer(size_t index) const {
        return index < values.size() ? static_cast<const T*>(values[index]) : nullptr;
    }
    [[nodiscard]] auto GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    [[nodiscard]] auto GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    [[nodiscard]] auto GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    [[nodiscard]] auto GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    [[nodiscard]] auto GetListInt(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    [[nodiscard]] auto GetListFloat(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
};

class TilingData {
public:
    static constexpr size_t kCapacity = size_t{128} << 10U;

    [[nodiscard]] void* GetData() const { return bytes_; }
    [[nodiscard]] size_t GetCapacity() const { return capacity_; }
    [[nodiscard]] size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    void Init(size_t capacity, void* bytes) { capacity_ = capacity, bytes_ = bytes, size_ = 0; }
    template <class T>
    ge::graphStatus Append(const T* values, size_t count) {
        if (size_ + count * sizeof(T) > capacity_) return ge::GRAPH_FAILED;
        std::memcpy(static_cast<char*>(bytes_) + size_, values, count * sizeof(T));
        size_ += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    template <class T>
    ge::graphStatus Append(const T& value) {
        return Append(&value, 1);
    }

private:
    void* bytes_ = nullptr;
    size_t capacity_ = 0, size_ = 0;
};

// One tensor, or as many as a list holds, among those that are present.
struct AnchorInstanceInfo {
    size_t start = 0, count = 0;

    [[nodiscard]] size_t GetInstanceStart() const { return start; }
    [[nodiscard]] size_t GetInstanceNum() const { return count; }
};

// aicsim fills it in, and reads the results from it.
struct OperatorCall {
    const char* type = "";
    // As the definition lists them. A list of tensors holds one.
    std::vector<Tensor> inputs, outputs;
    std::vector<AnchorInstanceInfo> input_places, output_places;
    RuntimeAttrs attributes;
    fe::PlatFormInfos platform;
    void* compile_info = nullptr;

    TilingData tiling;
    uint64_t key = 0;
    uint32_t blocks = 0;
    size_t workspaces[16] = {};
    size_t workspace_count = 0;
};

// NOLINTBEGIN(readability-convert-member-functions-to-static): users call them on an object
class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(OperatorCall& call) : call_(&call) {}

    [[nodiscard]] const char* GetNodeName() const { return call_->type; }
    [[nodiscard]] const char* GetNodeType() const { return call_->type; }
    [[nodiscard]] const RuntimeAttrs* GetAttrs() const { return &call_->attributes; }
    [[nodiscard]] fe::PlatFormInfos* GetPlatformInfo() const { return &call_->platform; }
    [[nodiscard]] const ExtendedKernelContext* GetComputeNodeInfo() const { return this; }
    [[nodiscard]] size_t GetComputeNodeInputNum() const {
        return call_->input_places.empty()
                   ? 0
                   : call_->input_places.back().start + call_->input_places.back().count;
    }
    [[nodiscard]] size_t GetComputeNodeOutputNum() const { return call_->outputs.size(); }
    [[nodiscard]] size_t GetInputsNum() const { return GetComputeNodeInputNum(); }
    [[nodiscard]] size_t GetOutputsNum() const { return GetComputeNodeOutputNum(); }
    [[nodiscard]] size_t GetIrInputsNum() const { return call_->inputs.size(); }
    [[nodiscard]] const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t index) const {
        return at(call_->input_places, index);
    }
    [[nodiscard]] const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t index) const {
        return at(call_->output_places, index);
    }
    [[nodiscard]] const AnchorInstanceInfo* GetInputInstanceInfo(size_t index) const {
        return GetIrInputInstanceInfo(index);
    }
    [[nodiscard]] const AnchorInstanceInfo* GetOutputInstanceInfo(size_t index) const {
        return GetIrOutputInstanceInfo(index);
    }

    // This one counts only the inputs that are present.
    [[nodiscard]] const Tensor* GetInputTensor(size_t index) const {
        for (const Tensor& tensor : call_->inputs) {
            if (tensor.is_present && index-- == 0) return &tensor;
        }
        return nullptr;
    }
    [[nodiscard]] const Tensor* GetDynamicInputTensor(size_t index, size_t within) const {
        const Tensor* tensor = at(call_->inputs, index);
        return tensor != nullptr && tensor->is_present && within == 0 ? tensor : nullptr;
    }
    [[nodiscard]] const Tensor* GetOptionalInputTensor(size_t index) const {
        return GetDynamicInputTensor(index, 0);
    }
    [[nodiscard]] const Tensor* GetRequiredInputTensor(size_t index) const {
        return GetDynamicInputTensor(index, 0);
    }
    [[nodiscard]] const CompileTimeTensorDesc* GetOutputDesc(size_t index) const {
        return at(call_->outputs, index);
    }

// The four ways to name an input, for a function `part` of the tensor, which may be null.
#define AICSIM_INPUT_GETTERS(What, part)                                          \
    [[nodiscard]] auto GetInput##What(size_t index) const {                       \
        return part(GetInputTensor(index));                                       \
    }                                                                             \
    [[nodiscard]] auto GetOptionalInput##What(size_t index) const {               \
        return part(GetOptionalInputTensor(index));                               \
    }                                                                             \
    [[nodiscard]] auto GetRequiredInput##What(size_t index) const {               \
        return part(GetOptionalInputTensor(index));                               \
    }                                                                             \
    [[nodiscard]] auto GetDynamicInput##What(size_t index, size_t within) const { \
        return part(GetDynamicInputTensor(index, within));                        \
    }

    AICSIM_INPUT_GETTERS(Desc, static_cast<const CompileTimeTensorDesc*>)

protected:
    template <class T>
    static T* at(std::vector<T>& all, size_t index) {
        return index < all.size() ? &all[index] : nullptr;
    }

    OperatorCall* call_;
};

using ComputeNodeInfo = ExtendedKernelContext;

class TilingContext : public ExtendedKernelContext {
    static const StorageShape* shape_of(const Tensor* tensor) {
        return tensor != nullptr ? &tensor->shape : nullptr;
    }

public:
    using ExtendedKernelContext::ExtendedKernelContext;

    AICSIM_INPUT_GETTERS(Shape, shape_of)
    [[nodiscard]] const StorageShape* GetOutputShape(size_t index) const {
        return shape_of(at(call_->outputs, index));
    }
    template <class T = void>
    [[nodiscard]] const T* GetCompileInfo() const {
        return static_cast<const T*>(call_->compile_info);
    }
    [[nodiscard]] int32_t GetDeterministic() const { return 0; }
    [[nodiscard]] int32_t GetDeterministicLevel() const { return 0; }

    [[nodiscard]] TilingData* GetRawTilingData() const { return &call_->tiling; }
    template <class T>
    T* GetTilingData() {
        call_->tiling.SetDataSize(sizeof(T));
        return static_cast<T*>(call_->tiling.GetData());
    }
    size_t* GetWorkspaceSizes(size_t count) { return call_->workspace_count = count, call_->workspaces; }
    [[nodiscard]] size_t GetWorkspaceNum() const { return call_->workspace_count; }
    ge::graphStatus SetTilingKey(uint64_t key) { return call_->key = key, ge::GRAPH_SUCCESS; }
    [[nodiscard]] uint64_t GetTilingKey() const { return call_->key; }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return call_->blocks = blocks, ge::GRAPH_SUCCESS; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    [[nodiscard]] uint32_t GetBlockDim() const { return call_->blocks; }

    // These steer the runtime, and change nothing that the kernel sees.
    ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool /*clears*/) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetLocalMemorySize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetAicpuBlockDim(uint32_t /*blocks*/) { return ge::GRAPH_SUCCESS; }
};

class TilingParseContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    template <class T>
    T* GetCompiledInfo() {
        return static_cast<T*>(call_->compile_info);
    }
    [[nodiscard]] const char* GetCompiledJson() const { return "{}"; }
};

class InferShapeContext : public ExtendedKernelContext {
    static const Shape* shape_of(const Tensor* tensor) {
        return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
    }

public:
    using ExtendedKernelContext::ExtendedKernelContext;

    AICSIM_INPUT_GETTERS(Shape, shape_of)
    Shape* GetOutputShape(size_t index) {
        return index < call_->outputs.size() ? &call_->outputs[index].shape.MutableOriginShape() : nullptr;
    }
};

// The definition's lists give the types of the outputs, and no shape is left open, so nothing calls with
// these two.
class InferDataTypeContext : public ExtendedKernelContext {
    static ge::DataType type_of(const Tensor* tensor) {
        return tensor != nullptr ? tensor->type : ge::DT_UNDEFINED;
    }

public:
    AICSIM_INPUT_GETTERS(DataType, type_of)
    [[nodiscard]] ge::DataType GetOutputDataType(size_t index) const {
        return type_of(at(call_->outputs, index));
    }
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        return call_->outputs.at(index).type = type, ge::GRAPH_SUCCESS;
    }
};

class InferShapeRangeContext : public ExtendedKernelContext {
public:
    [[nodiscard]] const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
    Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};
// NOLINTEND(readability-convert-member-functions-to-static)

#undef AICSIM_INPUT_GETTERS

enum class TilingPlacement : uint8_t { TILING_ON_HOST, TILING_ON_AICPU };

}  // namespace gert
