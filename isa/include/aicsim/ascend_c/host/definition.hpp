// How an operator declares its tensors, attributes and host functions.
#pragma once

#include <deque>

#include "aicsim/ascend_c/host/registry.hpp"

// For what only the graph engine or the packaging reads.
#define AICSIM_IGNORED(Class, name)            \
    template <class... Values>                 \
    Class& name(const Values&... /*values*/) { \
        return *this;                          \
    }
#define AICSIM_IGNORED_LIST(Class, name, Element)         \
    Class& name(const std::vector<Element>& /*values*/) { \
        return *this;                                     \
    }

namespace ops {

enum Option : uint8_t { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType : uint8_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint8_t { ALL, TILING };
enum class ScalarType : uint8_t {
    UINT64,
    INT64,
    UINT32,
    INT32,
    UINT16,
    INT16,
    UINT8,
    INT8,
    FLOAT32,
    FLOAT16
};

struct OpParamDef {
    aicsim::ascend_c::TensorDefinition tensor;

    OpParamDef& ParamType(Option option) {
        using Presence = aicsim::ascend_c::TensorDefinition::Presence;
        tensor.presence = option == OPTIONAL  ? Presence::Optional
                          : option == DYNAMIC ? Presence::List
                                              : Presence::Required;
        return *this;
    }
    OpParamDef& DataType(std::vector<ge::DataType> types) { return tensor.types = std::move(types), *this; }
    OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
        return tensor.is_crossed = true, DataType(std::move(types));
    }
    OpParamDef& Format(std::vector<ge::Format> formats) { return tensor.formats = std::move(formats), *this; }
    OpParamDef& FormatList(const std::vector<ge::Format>& formats) { return Format({formats.at(0)}); }
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
        if (what == FollowType::ALL || what == FollowType::DTYPE) tensor.follows = input;
        return *this;
    }
    AICSIM_IGNORED_LIST(OpParamDef, UnknownShapeFormat, ge::Format)
    AICSIM_IGNORED_LIST(OpParamDef, DataTypeForBinQuery, ge::DataType)
    AICSIM_IGNORED_LIST(OpParamDef, FormatForBinQuery, ge::Format)
    struct Anything {
        template <class... Values>
        Anything(const Values&... /*values*/) {}
        Anything(std::initializer_list<Anything> /*values*/) {}
    };
    OpParamDef& InitValue(Anything /*value*/) { return *this; }
    // clang-format off
    AICSIM_IGNORED(OpParamDef, AutoContiguous) AICSIM_IGNORED(OpParamDef, IgnoreContiguous)
    AICSIM_IGNORED(OpParamDef, ValueDepend) AICSIM_IGNORED(OpParamDef, Scalar) AICSIM_IGNORED(OpParamDef, ScalarList)
    AICSIM_IGNORED(OpParamDef, To) AICSIM_IGNORED(OpParamDef, Version) AICSIM_IGNORED(OpParamDef, Comment)
    AICSIM_IGNORED(OpParamDef, OutputShapeDependOnCompute)
    // clang-format on
};

class OpAttrDef {
    using Kind = aicsim::ascend_c::AttributeDefinition::Kind;

public:
    aicsim::ascend_c::AttributeDefinition attribute;

    OpAttrDef& Int() { return of(Kind::Int); }
    OpAttrDef& Float() { return of(Kind::Float); }
    OpAttrDef& Bool() { return of(Kind::Bool); }
    OpAttrDef& String() { return of(Kind::String); }
    OpAttrDef& ListInt() { return of(Kind::ListInt); }
    OpAttrDef& ListFloat() { return of(Kind::ListFloat); }
    OpAttrDef& ListBool() { return of(Kind::ListBool); }
    OpAttrDef& Int(int64_t value) { return Int().with(std::vector{value}); }
    OpAttrDef& Float(float value) { return Float().with(std::vector{value}); }
    OpAttrDef& Bool(bool value) { return Bool().with(std::vector{value}); }
    OpAttrDef& String(const char* text) { return attribute.text = text, String().with(std::vector<int>()); }
    OpAttrDef& ListInt(const std::vector<int64_t>& values) { return ListInt().with(values); }
    OpAttrDef& ListFloat(const std::vector<float>& values) { return ListFloat().with(values); }
    OpAttrDef& ListBool(const std::vector<bool>& values) { return ListBool().with(values); }
    AICSIM_IGNORED(OpAttrDef, AttrType)
    AICSIM_IGNORED(OpAttrDef, Version)
    AICSIM_IGNORED(OpAttrDef, Comment)

private:
    OpAttrDef& of(Kind kind) { return attribute.kind = kind, *this; }
    template <class T>
    OpAttrDef& with(const std::vector<T>& values) {
        attribute.has_default = true;
        attribute.numbers.assign(values.begin(), values.end());
        return *this;
    }
};

// The tensors of an operator, or what one chip changes of them.
struct OpAICoreConfig {
    std::deque<OpParamDef> inputs, outputs;
    std::string kernel_file;

    OpAICoreConfig() = default;
    explicit OpAICoreConfig(const char* /*chip*/) {}
    OpParamDef& Input(const char* name) { return named(inputs, name); }
    OpParamDef& Output(const char* name) { return named(outputs, name); }
    OpAICoreConfig& ExtendCfgInfo(const std::string& key, const char* value) {
        if (key == "opFile.value") kernel_file = value;
        return *this;
    }
    // clang-format off
    AICSIM_IGNORED(OpAICoreConfig, DynamicCompileStaticFlag) AICSIM_IGNORED(OpAICoreConfig, DynamicFormatFlag)
    AICSIM_IGNORED(OpAICoreConfig, DynamicRankSupportFlag) AICSIM_IGNORED(OpAICoreConfig, DynamicShapeSupportFlag)
    AICSIM_IGNORED(OpAICoreConfig, NeedCheckSupportFlag) AICSIM_IGNORED(OpAICoreConfig, PrecisionReduceFlag)
        // clang-format on

        private : static OpParamDef& named(std::deque<OpParamDef>& tensors, const char* name) {
        for (OpParamDef& known : tensors) {
            if (known.tensor.name == name) return known;
        }
        tensors.emplace_back().tensor.name = name;
        return tensors.back();
    }
};

struct OpAICoreDef {
    OpAICoreConfig for_a2a3;
    ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;

    OpAICoreDef& SetTiling(decltype(tile) function) { return tile = function, *this; }
    OpAICoreDef& AddConfig(const std::string& chip, const OpAICoreConfig& config = {}) {
        if (chip == "ascend910b" || (chip == "ascend910_93" && for_a2a3.inputs.empty())) for_a2a3 = config;
        return *this;
    }
    // clang-format off
    AICSIM_IGNORED(OpAICoreDef, SetCheckSupport) AICSIM_IGNORED(OpAICoreDef, SetOpSelectFormat)
    AICSIM_IGNORED(OpAICoreDef, SetOpSupportInfo) AICSIM_IGNORED(OpAICoreDef, SetParamGeneralize)
    AICSIM_IGNORED(OpAICoreDef, LaunchWithZeroEleOutputTensors) AICSIM_IGNORED(OpAICoreDef, HcclServerType)
        // clang-format on
        OpAICoreDef& HcclGroup(OpParamDef::Anything /*groups*/) {
        return *this;
    }
};

class OpDef {
public:
    explicit OpDef(const char* type) : type_(type) {}

    OpParamDef& Input(const char* name) { return tensors_.Input(name); }
    OpParamDef& Output(const char* name) { return tensors_.Output(name); }
    OpAttrDef& Attr(const char* name) {
        attributes_.emplace_back().attribute.name = name;
        return attributes_.back();
    }
    OpAICoreDef& AICore() { return core_; }
    OpAICoreDef& MC2() { return core_; }
    OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
        return entry().infer_shapes = function, *this;
    }
    // clang-format off
    AICSIM_IGNORED(OpDef, SetInferDataType) AICSIM_IGNORED(OpDef, SetInferShapeRange) AICSIM_IGNORED(OpDef, Comment)
    AICSIM_IGNORED(OpDef, EnableFallBack) AICSIM_IGNORED(OpDef, FormatMatchMode)
        // clang-format on

        bool aicsim_register() {
        aicsim::ascend_c::Definition& definition = entry();
        definition.is_defined = true;
        definition.kernel_file = core_.for_a2a3.kernel_file;
        definition.inputs = on_a2a3(tensors_.inputs, core_.for_a2a3.inputs);
        definition.outputs = on_a2a3(tensors_.outputs, core_.for_a2a3.outputs);
        definition.attributes.clear();
        for (const OpAttrDef& one : attributes_) definition.attributes.push_back(one.attribute);
        if (core_.tile != nullptr) definition.tile = core_.tile;
        return true;
    }

private:
    static std::vector<aicsim::ascend_c::TensorDefinition> on_a2a3(const std::deque<OpParamDef>& usual,
                                                                   const std::deque<OpParamDef>& changed) {
        std::vector<aicsim::ascend_c::TensorDefinition> tensors;
        for (const OpParamDef& one : usual.empty() ? changed : usual) {
            tensors.push_back(one.tensor);
            for (const OpParamDef& other : changed) {
                if (other.tensor.name == one.tensor.name && !other.tensor.types.empty())
                    tensors.back() = other.tensor;
            }
        }
        return tensors;
    }
    [[nodiscard]] aicsim::ascend_c::Definition& entry() const {
        return aicsim_operator_registry()->operators[type_];
    }

    std::string type_;
    OpAICoreConfig tensors_;
    std::deque<OpAttrDef> attributes_;
    OpAICoreDef core_;
};

}  // namespace ops

namespace gert {

class OpImplRegisterV2 {
public:
    explicit OpImplRegisterV2(const char* type) : definition_(&aicsim_operator_registry()->operators[type]) {}

    OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*), size_t /*bytes*/ = 0) {
        return definition_->tile = function, *this;
    }
    OpImplRegisterV2& InferShape(ge::graphStatus (*function)(InferShapeContext*)) {
        return definition_->infer_shapes = function, *this;
    }
    template <class CompileInfo>
    OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
        definition_->prepare = function;
        definition_->make_compile_info = []() -> void* { return new CompileInfo(); };
        return *this;
    }
    OpImplRegisterV2& TilingInputsDataDependency(const std::vector<int64_t>& /*inputs*/,
                                                 const std::vector<TilingPlacement>& /*where*/ = {}) {
        return *this;
    }
    AICSIM_IGNORED_LIST(OpImplRegisterV2, InputsDataDependency, int64_t)
    AICSIM_IGNORED_LIST(OpImplRegisterV2, OutputShapeDependOnCompute, int64_t)
    // clang-format off
    AICSIM_IGNORED(OpImplRegisterV2, InferDataType) AICSIM_IGNORED(OpImplRegisterV2, InferShapeRange)
    AICSIM_IGNORED(OpImplRegisterV2, GenSimplifiedKey) AICSIM_IGNORED(OpImplRegisterV2, PrivateAttr)
    AICSIM_IGNORED(OpImplRegisterV2, InferOutDataTypeSameWithFirstInput)
        // clang-format on

        private : aicsim::ascend_c::Definition* definition_;
};

}  // namespace gert

#undef AICSIM_IGNORED
#undef AICSIM_IGNORED_LIST

#define AICSIM_PASTED(first, second) first##second
#define AICSIM_UNIQUE(name, number) AICSIM_PASTED(name, number)
#define OP_ADD(Type, ...) static const bool aicsim_defined_##Type = Type(#Type).aicsim_register()
#define IMPL_OP(Type)                                                                    \
    static const gert::OpImplRegisterV2 AICSIM_UNIQUE(aicsim_registered_, __COUNTER__) = \
        gert::OpImplRegisterV2(#Type)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
#define DEVICE_IMPL_OP_OPTILING IMPL_OP
#define ASCENDC_EXTERN_C
