#include "tools/api/arguments.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>

#include "models/mapping.hpp"

namespace aicsim {
namespace {

constexpr uint64_t kGuardBytes = uint64_t{1} << 30;

uint64_t elements_of(const std::vector<uint64_t>& shape) {
    return std::accumulate(shape.begin(), shape.end(), uint64_t{1}, std::multiplies<>());
}

sim::NpyHeader header_of(const Argument& argument) {
    sim::NpyHeader header = sim::NpyHeader::flat(argument.type, argument.bytes);
    // An array of structs counts as bytes.
    if (elements_of(argument.shape) == elements_of(header.shape)) header.shape = argument.shape;
    return header;
}

}  // namespace

std::shared_ptr<void> allocate_gm(size_t bytes) {
    const auto mapping = std::make_shared<models::Mapping>(bytes + 2 * kGuardBytes);
    mapping->prefer_huge_pages(kGuardBytes, bytes);
    return {mapping, mapping->data() + kGuardBytes};
}

// With a point or an exponent, so that a whole number stays a float where the parameter's type is unknown.
Argument::Argument(double value) : number(fmt::format("{:#}", value)) {}

Argument Argument::shaped(std::vector<uint64_t> dimensions) const {
    if (shape.empty() || elements_of(dimensions) != elements_of(shape)) {
        throw std::runtime_error("the shape does not have as many elements as the argument");
    }
    Argument result = *this;
    result.shape = std::move(dimensions);
    return result;
}

namespace api {

PlacedArguments::PlacedArguments(const sim::Signature& signature, const std::vector<Argument>& arguments)
    : arguments_(arguments) {
    sim::Arguments texts;
    for (size_t slot = 0; slot < arguments.size(); ++slot) {
        const Argument& argument = arguments[slot];
        const std::string text = argument.kind == Argument::Kind::Number ? argument.number
                                 : argument.kind == Argument::Kind::Null ? std::string(sim::kNullPointer)
                                                                         : "array.npy";
        texts.emplace_back(std::to_string(slot), text);
    }
    inputs_ = sim::Inputs::parse(signature, texts);
    for (size_t slot = 0; slot < arguments.size(); ++slot) {
        if (arguments[slot].shape.empty()) continue;
        inputs_.files[slot] = "the array";
        inputs_.arrays[slot] = {header_of(arguments[slot]), place(arguments[slot]), kGuardBytes};
    }
}

void* PlacedArguments::place(const Argument& argument) {
    if (argument.kind == Argument::Kind::Buffer) return argument.data;
    std::shared_ptr<void>& copy = copies_[argument.data];
    if (!copy) copy = allocate_gm(argument.bytes);
    if (argument.bytes > 0) std::memcpy(copy.get(), argument.data, argument.bytes);
    return copy.get();
}

void PlacedArguments::copy_back() const {
    for (const Argument& argument : arguments_) {
        if (argument.kind == Argument::Kind::Vector && argument.bytes > 0)
            std::memcpy(argument.data, copies_.at(argument.data).get(), argument.bytes);
    }
}

}  // namespace api
}  // namespace aicsim
