#include "isa/vocabulary.hpp"

#include <array>

namespace aicsim::isa {
namespace {

struct TypeFacts {
    std::string_view name;
    size_t bytes;
};

constexpr std::array<TypeFacts, 20> kTypes{{
    {"float", 4},       {"half", 2},     {"bfloat16", 2},      {"int8", 1},          {"uint8", 1},
    {"int16", 2},       {"uint16", 2},   {"int32", 4},         {"uint32", 4},        {"int64", 8},
    {"uint64", 8},      {"double", 8},   {"bool", 1},          {"float8_e4m3", 1},   {"float8_e5m2", 1},
    {"float8_e8m0", 1}, {"hifloat8", 1}, {"float4_e2m1x2", 1}, {"float4_e1m2x2", 1}, {"int4x2", 1},
}};

}  // namespace

std::string_view name(Arch arch) {
    return arch == Arch::A5 ? "a5" : "a2a3";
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
    return kTypes.at(index_of(type)).name;
}

size_t size_of(Type type) {
    return kTypes.at(index_of(type)).bytes;
}

bool is_integer(Type type) {
    return (type >= Type::I8 && type <= Type::U64) || type == Type::Bool;
}

bool is_signed_integer(Type type) {
    return type == Type::I8 || type == Type::I16 || type == Type::I32 || type == Type::I64;
}

}  // namespace aicsim::isa
