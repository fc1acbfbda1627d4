#include "sim/launch/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/numbers/floats.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

using Field = InputKey::Field;

// These reach the most instruction sites in public kernels, and send no index far astray.
constexpr int64_t kInventedScalar = 16;
constexpr int64_t kInventedExtent = 32768;
constexpr int64_t kInventedElement = 1;
constexpr std::string_view kInventedReal = "0.5";
constexpr const char* kRankMark = "{rank}";

std::optional<uint64_t> index_in_brackets(std::string_view text) {
    if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
    const auto number = Number::parse(text.substr(1, text.size() - 2));
    return number && number->fits(isa::Type::U32) ? number->integer : std::nullopt;
}

// As in `.int32@8`.
std::optional<InputKey> member_key(size_t slot, std::string_view suffix) {
    using isa::Type;
    const size_t at = suffix.find('@');
    if (!suffix.starts_with('.') || at == std::string_view::npos) return std::nullopt;
    const auto offset = Number::parse(suffix.substr(at + 1));
    if (!offset || !offset->fits(Type::U32)) return std::nullopt;
    for (const Type type : {Type::I8, Type::U8, Type::I16, Type::U16, Type::I32, Type::U32, Type::I64,
                            Type::U64, Type::F16, Type::BF16, Type::F32, Type::F64}) {
        if (isa::name(type) == suffix.substr(1, at - 1))
            return InputKey{slot, Field::Member, static_cast<uint64_t>(*offset->integer), type};
    }
    return std::nullopt;
}

std::optional<InputKey> key_with_suffix(size_t slot, std::string_view suffix) {
    constexpr std::string_view kShape = ".shape";
    if (suffix.empty()) return InputKey{slot};
    if (suffix == ".fill") return InputKey{slot, Field::Fill};
    if (suffix == ".step") return InputKey{slot, Field::Step};
    if (suffix == ".bytes") return InputKey{slot, Field::Bytes};
    if (const auto index = index_in_brackets(suffix)) return InputKey{slot, Field::Element, *index};
    const auto axis =
        suffix.starts_with(kShape) ? index_in_brackets(suffix.substr(kShape.size())) : std::nullopt;
    if (axis && *axis < kTensorRank) return InputKey{slot, Field::Shape, *axis};
    return member_key(slot, suffix);
}

bool may_hold_float_bits(const Signature& signature, const Slot& slot) {
    return signature.convention->has_untyped_slots && slot.type.value_or(isa::Type::U64) == isa::Type::U64;
}

std::optional<isa::Type> declared_type(const Slot& slot, const InputKey& key) {
    if (key.field == Field::Member) return key.type;
    if (key.field == Field::Shape) return isa::Type::U32;
    if (key.field == Field::Bytes) return isa::Type::U64;
    if (key.field == Field::Step) return isa::Type::I64;
    // What an integer points to has no type until it is used.
    if (key.field != Field::Value && slot.kind == Slot::Kind::Scalar) return std::nullopt;
    return slot.type;
}

void check_number(const Signature& signature, const InputKey& key, const Number& number) {
    const Slot& slot = signature.slots[key.slot];
    if (key.field == Field::Value) {
        if (slot.kind != Slot::Kind::Scalar && slot.kind != Slot::Kind::Unseen) {
            throw std::runtime_error(fmt::format(
                "`{0}` is a buffer: give it a .npy file, `null`, or `{0}.fill={1}`", slot.name, number.text));
        }
        if (may_hold_float_bits(signature, slot)) return;
    }
    if (const auto type = declared_type(slot, key); type && !number.fits(*type)) {
        throw std::runtime_error(fmt::format("argument `{}` is of type {}, which cannot hold {}",
                                             key_name(signature, key), isa::name(*type), number.text));
    }
}

bool is_wide_integer(std::optional<isa::Type> type) {
    const isa::Type known = type.value_or(isa::Type::U64);
    return known == isa::Type::U64 || known == isa::Type::I64;
}

// A 64-bit integer may be an address.
bool takes_file(const Slot& slot) {
    return slot.kind != Slot::Kind::Scalar || is_wide_integer(slot.type);
}

bool takes_address(const Slot& slot, const InputKey& key) {
    if (key.field == Field::Member) return is_wide_integer(key.type);
    const bool is_scalar = slot.kind == Slot::Kind::Scalar;
    return key.field == (is_scalar ? Field::Value : Field::Element) ? is_wide_integer(slot.type)
                                                                    : key.field == Field::Element;
}

void assign(Inputs& inputs, const Signature& signature, const InputKey& key, const std::string& value) {
    const Slot& slot = signature.slots[key.slot];
    inputs.addresses.erase(key);
    inputs.by_rank.erase(key.slot);
    if (key.field == Field::Value &&
        (value == kCommContext || (value == kOwnRank && slot.kind == Slot::Kind::Scalar))) {
        inputs.numbers.erase(key);
        inputs.files.erase(key.slot);
        inputs.by_rank[key.slot] = value == kOwnRank ? kOwnRank : kCommContext;
        return;
    }
    // Only what points to a buffer has contents.
    if (slot.kind == Slot::Kind::Scalar && key.field != Field::Value) {
        inputs.addresses.insert({key.slot});
        inputs.numbers.erase({key.slot});
    }
    if (value == kInventedAddress && takes_address(slot, key)) {
        inputs.addresses.insert(key);
        inputs.numbers.erase(key);
        inputs.files.erase(key.slot);
        return;
    }
    if (const auto number = Number::parse(value)) {
        check_number(signature, key, *number);
        inputs.numbers[key] = *number;
        if (key.field != Field::Shape) inputs.files.erase(key.slot);
        return;
    }
    const bool is_file = slot.kind == Slot::Kind::Scalar ? value.ends_with(".npy") : !value.empty();
    if (key.field != Field::Value || !takes_file(slot) || !is_file) {
        const bool is_number = key.field != Field::Value || slot.kind == Slot::Kind::Scalar;
        throw std::runtime_error(fmt::format("argument `{}` takes {}, not `{}`", key_name(signature, key),
                                             is_number ? "a number" : "a .npy file", value));
    }
    inputs.files[key.slot] = value;
    std::erase_if(inputs.numbers, [&](const auto& entry) {
        return entry.first.slot == key.slot && entry.first.field != Field::Shape;
    });
}

// Where the slot's name ends and a suffix such as `.fill` begins. The name of a member has dots of its own.
size_t end_of_slot_name(const Signature& signature, std::string_view name) {
    const size_t shortest = std::min(name.find_first_of(".["), name.size());
    size_t end = name.size();
    while (end > shortest && !signature.position(name.substr(0, end))) end = name.find_last_of(".[", end - 1);
    return end;
}

}  // namespace

bool differs_by_rank(const std::string& path) {
    return path.find(kRankMark) != std::string::npos;
}

std::string path_for_rank(std::string path, int rank) {
    replace_all(path, kRankMark, std::to_string(rank));
    return path;
}

InputKey parse_key(const Signature& signature, std::string_view name) {
    const size_t split = end_of_slot_name(signature, name);
    const size_t position = signature.find(name.substr(0, split));
    const Slot& slot = signature.slots[position];
    if (slot.kind == Slot::Kind::Record) {
        throw std::runtime_error(
            fmt::format("unknown argument `{}`: `{}` is a struct; name a member, such as `{}`", name,
                        slot.name, signature.slots[slot.first_member].name));
    }
    const auto field = std::ranges::find(slot.fields, name.substr(split), &Parameter::name);
    if (field != slot.fields.end()) return {position, Field::Member, field->offset, *field->type};
    const std::optional<InputKey> key = key_with_suffix(position, name.substr(split));
    if (!key && !slot.fields.empty()) {
        Words fields;
        for (const Parameter& one : slot.fields) {
            if (!one.name.ends_with(']') || one.name.ends_with("[0]")) fields.push_back(one.name.substr(1));
        }
        throw std::runtime_error(fmt::format("unknown argument `{}`: `{}` has the fields {}", name, slot.name,
                                             fmt::join(fields, ", ")));
    }
    if (!key) {
        throw std::runtime_error(fmt::format(
            "unknown argument `{}`: a name may end in .fill, .step, .bytes, [INDEX], .TYPE@OFFSET or "
            ".shape[0 to 4]",
            name));
    }
    if (key->field != Field::Value && !takes_file(slot)) {
        throw std::runtime_error(fmt::format("unknown argument `{}`: `{}` is a scalar", name, slot.name));
    }
    if (key->field == Field::Shape && slot.kind != Slot::Kind::Tensor && slot.kind != Slot::Kind::Unseen) {
        throw std::runtime_error(
            fmt::format("unknown argument `{}`: `{}` is a plain pointer and has no shape", name, slot.name));
    }
    return *key;
}

std::string key_name(const Signature& signature, const InputKey& key) {
    const std::string& name = signature.slots[key.slot].name;
    switch (key.field) {
        case Field::Value:
            break;
        case Field::Shape:
            return fmt::format("{}.shape[{}]", name, key.index);
        case Field::Fill:
            return name + ".fill";
        case Field::Step:
            return name + ".step";
        case Field::Element:
            return fmt::format("{}[{}]", name, key.index);
        case Field::Member:
            for (const Parameter& field : signature.slots[key.slot].fields) {
                if (field.offset == key.index && field.type == key.type) return name + field.name;
            }
            return fmt::format("{}.{}@{}", name, isa::name(key.type), key.index);
        case Field::Bytes:
            return name + ".bytes";
    }
    return name;
}

std::optional<std::string> applicable_name(const Signature& signature, std::string name) {
    if (!name.ends_with('?')) return name;
    name.pop_back();
    const auto position = signature.position(name.substr(0, end_of_slot_name(signature, name)));
    return position && signature.slots[*position].kind != Slot::Kind::Record ? std::optional(name)
                                                                             : std::nullopt;
}

Inputs Inputs::parse(const Signature& signature, const Arguments& arguments) {
    Inputs inputs;
    for (const auto& [written, value] : arguments) {
        if (const auto name = applicable_name(signature, written))
            assign(inputs, signature, parse_key(signature, *name), value);
    }
    for (const auto& [key, number] : inputs.numbers) inputs.parsed.insert(key);
    return inputs;
}

Arguments Inputs::arguments(const Signature& signature) const {
    std::map<InputKey, std::string> texts;
    for (const auto& [slot, file] : files) texts[{slot}] = file;
    for (const auto& [key, number] : numbers) texts[key] = number.text;
    for (const auto& [slot, word] : by_rank) texts[{slot}] = word;
    for (const InputKey& key : addresses) texts[key] = kInventedAddress;
    Arguments named;
    for (const auto& [key, text] : texts) named.emplace_back(key_name(signature, key), text);
    return named;
}

const Number* Inputs::find(const InputKey& key) const {
    const auto found = numbers.find(key);
    return found != numbers.end() ? &found->second : nullptr;
}

int64_t Inputs::integer(const InputKey& key) const {
    if (const Number* given = find(key)) return given->integer.value_or(0);
    switch (key.field) {
        case Field::Value:
            return kInventedScalar;
        case Field::Shape:
            return kInventedExtent;
        case Field::Fill:
            return kInventedElement;
        case Field::Step:
        case Field::Member:
        case Field::Bytes:
            return 0;
        case Field::Element:
            break;
    }
    const auto step = static_cast<uint64_t>(integer({key.slot, Field::Step}));
    return static_cast<int64_t>(integer({key.slot, Field::Fill}) + step * key.index);
}

Number Inputs::scalar(const Signature& signature, size_t slot) const {
    if (const Number* given = find({slot})) return *given;
    return invented_scalar(signature.slots[slot].type.value_or(isa::Type::I64));
}

Number invented_scalar(isa::Type type) {
    if (isa::is_float(type)) return *Number::parse(kInventedReal);
    return Number::of(type == isa::Type::Bool ? 1 : kInventedScalar);
}

}  // namespace aicsim::sim
