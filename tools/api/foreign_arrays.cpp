#include "tools/api/foreign_arrays.hpp"

#include <fmt/format.h>

namespace aicsim::api {
namespace {

// A type that we do not know by its name, such as a kind of float8, is opaque.
sim::NpyHeader header_for(const aicsim_argument& array) {
    using enum isa::Type;
    static const std::map<std::string_view, isa::Type> kTypes{
        {"bool", U8},     {"int8", I8},     {"uint8", U8},     {"int16", I16},  {"uint16", U16},
        {"int32", I32},   {"uint32", U32},  {"int64", I64},    {"uint64", U64}, {"float16", F16},
        {"float32", F32}, {"float64", F64}, {"bfloat16", BF16}};
    sim::NpyHeader header{.descr = array.text,
                          .shape = {array.shape, array.shape + array.rank},
                          .element_bytes = array.element_bytes};
    if (const auto type = kTypes.find(array.text); type != kTypes.end()) header.type = type->second;
    return header;
}

void join_those_that_overlap(std::map<size_t, sim::PlacedArray>& arrays) {
    std::vector<std::span<std::byte>*> spans;
    spans.reserve(arrays.size());
    for (auto& [slot, array] : arrays) spans.push_back(&*array.mirrored);
    std::ranges::sort(spans, {}, [](const auto* span) { return span->data(); });
    for (auto first = spans.begin(); first != spans.end();) {
        std::byte* const begin = (*first)->data();
        std::byte* end = begin;
        auto next = first;
        for (; next != spans.end() && ((*next)->data() < end || (*next)->data() == begin); ++next)
            end = std::max(end, (*next)->data() + (*next)->size());
        for (; first != next; ++first) **first = {begin, end};
    }
}

}  // namespace

sim::Inputs inputs_of(const sim::Signature& signature, std::span<const aicsim_argument> arguments) {
    sim::Arguments texts;
    for (const aicsim_argument& argument : arguments)
        texts.emplace_back(argument.name, argument.element_bytes > 0 ? "array.npy" : argument.text);
    sim::Inputs inputs = sim::Inputs::parse(signature, texts);
    for (const aicsim_argument& argument : arguments) {
        if (argument.element_bytes == 0) continue;
        const size_t slot = signature.find(argument.name);
        const sim::NpyHeader header = header_for(argument);
        inputs.files[slot] = "the array";
        inputs.arrays[slot] = {.header = header,
                               .data = argument.data,
                               .mirrored = std::span(static_cast<std::byte*>(argument.data), header.bytes()),
                               .is_writable = argument.is_writable != 0};
    }
    join_those_that_overlap(inputs.arrays);
    return inputs;
}

}  // namespace aicsim::api
