#include "sim/operators/tiled_call.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

using isa::Type;

constexpr auto kElementTypes = std::to_array<ElementType>({
    {ge::DT_FLOAT, "float32", "float", Type::F32},
    {ge::DT_FLOAT16, "float16", "half", Type::F16},
    {ge::DT_BF16, "bfloat16", "bfloat16_t", Type::BF16},
    {ge::DT_INT32, "int32", "int32_t", Type::I32},
    {ge::DT_INT8, "int8", "int8_t", Type::I8},
    {ge::DT_UINT8, "uint8", "uint8_t", Type::U8},
    {ge::DT_INT16, "int16", "int16_t", Type::I16},
    {ge::DT_UINT16, "uint16", "uint16_t", Type::U16},
    {ge::DT_UINT32, "uint32", "uint32_t", Type::U32},
    {ge::DT_INT64, "int64", "int64_t", Type::I64},
    {ge::DT_UINT64, "uint64", "uint64_t", Type::U64},
    {ge::DT_BOOL, "bool", "bool", Type::Bool},
    {ge::DT_DOUBLE, "float64", "double", Type::F64},
    {ge::DT_INT4, "int4", "AscendC::int4b_t", std::nullopt},
    {ge::DT_UINT1, "uint1", "uint8_t", std::nullopt},
    {ge::DT_COMPLEX64, "complex64", "int64_t", Type::F32},
    {ge::DT_COMPLEX32, "complex32", "int32_t", Type::F16},
});

}  // namespace

const ElementType* element_type(int code) {
    const auto* found = std::ranges::find(kElementTypes, code, &ElementType::code);
    return found != kElementTypes.end() ? found : nullptr;
}

const ElementType* element_type(std::string_view either_name) {
    const auto* found = std::ranges::find_if(kElementTypes, [&](const ElementType& one) {
        return one.name == either_name || one.in_kernel == either_name;
    });
    return found != kElementTypes.end() ? found : nullptr;
}

std::span<const ElementType> element_types() {
    return kElementTypes;
}

}  // namespace aicsim::sim
