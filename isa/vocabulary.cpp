#include "isa/vocabulary.hpp"

#include <array>

namespace aicsim::isa {
namespace {

constexpr std::array<std::string_view, 20> kTypeNames{
    "float",       "half",        "bfloat16", "int8",          "uint8",         "int16", "uint16",
    "int32",       "uint32",      "int64",    "uint64",        "double",        "bool",  "float8_e4m3",
    "float8_e5m2", "float8_e8m0", "hifloat8", "float4_e2m1x2", "float4_e1m2x2", "int4x2"};

}  // namespace

std::string_view name(Arch arch) {
    return architecture_of(arch).name;
}

std::string_view name(CoreKind kind) {
    return kind == CoreKind::Cube ? "cube" : "vector";
}

std::string_view name(LaunchKind kind) {
    constexpr std::array<std::string_view, 3> kNames{"vector", "cube", "mixed"};
    return kNames.at(index_of(kind));
}

std::string_view name(Pipe pipe) {
    constexpr std::array<std::string_view, kPipeCount> kNames{"S",    "V",    "M",   "MTE1",
                                                              "MTE2", "MTE3", "FIX", "DMA"};
    return kNames.at(index_of(pipe));
}

std::string_view name(Space space) {
    constexpr std::array<std::string_view, kSpaceCount> kNames{
        "GM", "UB", "UB", "L1", "L0A", "L0B", "L0C", "Bias", "Scaling", "ScaleA", "ScaleB"};
    return kNames.at(index_of(space));
}

std::string_view name(Type type) {
    return kTypeNames.at(index_of(type));
}

std::span<const Space> spaces_of(CoreKind kind) {
    static constexpr std::array kOfVector{Space::Ub};
    static constexpr std::array kOfCube{Space::L1,   Space::L0A,     Space::L0B,    Space::L0C,
                                        Space::Bias, Space::Scaling, Space::ScaleA, Space::ScaleB};
    return kind == CoreKind::Vector ? std::span<const Space>(kOfVector) : kOfCube;
}

bool is_integer(Type type) {
    return (type >= Type::I8 && type <= Type::U64) || type == Type::Bool;
}

bool is_signed_integer(Type type) {
    return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

}  // namespace aicsim::isa
