// The small functions that the toolkit offers to host code.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "aicsim/ascend_c/division.hpp"
#include "aicsim/ascend_c/host/log.hpp"

namespace Ops::Base {

template <class T>
bool IsFloatEqual(T a, T b) {
    return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

inline std::string ToString(ge::DataType type) {
    return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) {
    return ge::GetFormatName(format);
}
inline std::string ToString(const gert::Shape& shape) {
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
        text += (axis > 0 ? ", " : "") + std::to_string(shape.GetDim(axis));
    return "[" + text + "]";
}

inline bool IsUnknownRank(const gert::Shape& shape) {
    return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}
inline void SetUnknownRank(gert::Shape& shape) {
    shape = {ge::UNKNOWN_DIM_NUM};
}
inline bool IsUnknownShape(const gert::Shape& shape) {
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape.GetDim(axis) == ge::UNKNOWN_DIM) return true;
    }
    return false;
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    for (shape = {}; rank > 0; --rank) shape.AppendDim(ge::UNKNOWN_DIM);
}
inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape kOneElement{1};
    return shape.IsScalar() ? kOneElement : shape;
}

template <class Context>
uint32_t GetUbBlockSize(const Context* /*context*/) {
    return GetUbBlockSize();
}
template <class Context>
uint32_t GetVRegSize(const Context* /*context*/) {
    return GetVRegSize();
}
template <class Context>
uint32_t GetCacheLineSize(const Context* /*context*/) {
    return 512;
}
template <class Context>
uint32_t GetAivCoreNum(const Context* /*context*/) {
    return aicsim_chip_figures()->vector_cores;
}
template <class Context>
uint32_t GetAicCoreNum(const Context* /*context*/) {
    return aicsim_chip_figures()->cube_cores;
}
template <class Context>
uint32_t GetUbSize(const Context* /*context*/) {
    uint64_t bytes = 0;
    platform_ascendc::PlatformAscendC(nullptr).GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return static_cast<uint32_t>(bytes);
}
template <class Context>
uint32_t GetWorkspaceSize(const Context* /*context*/) {
    return platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize();
}
inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/ = nullptr) {
    return false;
}

template <class T>
bool GetConstInt(const gert::ExtendedKernelContext* context, int64_t input, T& value) {
    const gert::Tensor* tensor = context->GetInputTensor(static_cast<size_t>(input));
    if (tensor == nullptr || (tensor->type != ge::DT_INT32 && tensor->type != ge::DT_INT64)) return false;
    value = static_cast<T>(tensor->type == ge::DT_INT32 ? *tensor->GetData<int32_t>()
                                                        : *tensor->GetData<int64_t>());
    return true;
}
inline bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input,
                               gert::Shape& shape) {
    const gert::Tensor* tensor = context->GetInputTensor(static_cast<size_t>(input));
    if (tensor == nullptr || (tensor->type != ge::DT_INT32 && tensor->type != ge::DT_INT64)) return false;
    shape = {};
    for (int64_t i = 0; i < std::min<int64_t>(tensor->GetShapeSize(), gert::Shape::kMaxDimNum); ++i)
        shape.AppendDim(tensor->type == ge::DT_INT32 ? tensor->GetData<int32_t>()[i]
                                                     : tensor->GetData<int64_t>()[i]);
    return true;
}

// Every output has the first input's shape.
inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
        *context->GetOutputShape(i) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

// Messages name the operator anyway.
template <class Source>
std::string GetOpInfo(const Source& /*source*/) {
    return {};
}
inline const char* GetSafeStr(const std::string& text) {
    return text.c_str();
}

// Of the templates for a5, which host code for both chips names.
struct EleBaseTilingData {};
struct EleBaseTilingDataV2 {};
struct ElewiseCompileInfo {
    bool isAscendC;
    uint64_t coreNum, ubSize;
};
struct BroadcastCompileInfo : ElewiseCompileInfo {};

struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};

// A strategy of tiling, of which an operator may have several. GRAPH_PARAM_INVALID passes the call to the
// next.
class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;

    ge::graphStatus DoTiling() {
        using Self = TilingBaseClass;
        for (const auto step :
             {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::ask_if_capable, &Self::DoOpTiling,
              &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
            if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) return status;
        }
        return context_->SetTilingKey(GetTilingKey());
    }
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

protected:
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    [[nodiscard]] virtual uint64_t GetTilingKey() const = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual void DumpTilingInfo() {}

    gert::TilingContext* context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0, numBlocks_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    struct {
        uint64_t ubSize = 0, numBlocks = 0, blockDim = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0,
                 l0cSize = 0;
    } aicoreParams_;

private:
    ge::graphStatus ask_if_capable() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace Ops::Base
