#include "sim/explore/space.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/numbers/values.hpp"
#include "sim/launch/ranks.hpp"
#include "sim/launch/raw_arguments.hpp"

namespace aicsim::sim {
namespace {

using Field = InputKey::Field;
using isa::Type;

constexpr int64_t kLargestModest = 1 << 24;
constexpr int64_t kInventedLength = 16;
constexpr double kInventedFloat = 0.5;

Wide nearest(const Range& range, Wide value) {
    const Wide above = std::clamp<Wide>(value, range.min, range.max) - range.min;
    const Wide steps = (Wide{range.max} - range.min) / range.step;
    return range.min + std::min((above + range.step / 2) / range.step, steps) * range.step;
}

// The number that the low bits stand for in that type. A float's bits stand for themselves.
Wide cut_to(Type type, Wide value) {
    const int bits = type == Type::Bool ? 1 : isa::bits_of(type);
    const Wide span = Wide{1} << bits;
    const Wide low = value & (span - 1);
    return isa::is_signed_integer(type) && low >= span / 2 ? low - span : low;
}

}  // namespace

Space::Space(const Signature& signature, const Settings& settings)
    : signature_(&signature), blocks_(settings.blocks), other_blocks_(settings.other_blocks) {
    try {
        first_ = given_ = Inputs::parse(signature, arguments_for_ranks(signature, settings));
        for (const auto& [written, range] : settings.ranges) {
            if (const auto name = applicable_name(signature, written)) declare(*name, range);
        }
    } catch (const std::runtime_error& error) {
        if (settings.launch_file.empty()) throw;
        throw std::runtime_error(
            fmt::format("{}; see `args` in {}, or --arg", error.what(), settings.launch_file));
    }
    invent_tables_of_offsets();
    invent_tiling();
    for (const auto& [key, range] : ranges_) {
        const Wide start =
            is_real(key) ? isa::encode_float(type_of(key), std::clamp(kInventedFloat, range.low, range.high))
                         : nearest(range, value({}, key));
        first_.numbers[key] = number_of(key, static_cast<int64_t>(start));
    }
}

// A range for a buffer is one for its elements.
void Space::declare(const std::string& name, const Range& range) {
    InputKey key = parse_key(*signature_, name);
    const Slot& slot = signature_->slots[key.slot];
    if (key.field == Field::Value && slot.kind != Slot::Kind::Scalar && slot.kind != Slot::Kind::Unseen)
        key.field = Field::Fill;
    if (key.field == Field::Bytes)
        throw std::runtime_error(
            fmt::format("argument `{}` cannot have a range: a size is not varied", name));
    const auto fits = [&](int64_t end) { return Number::of(end).fits(type_of(key)); };
    if (!is_real(key) && !(range.is_whole && fits(range.min) && fits(range.max))) {
        throw std::runtime_error(fmt::format("argument `{}` is of type {}, which cannot hold {} to {}", name,
                                             isa::name(type_of(key)), range.low, range.high));
    }
    if (is_given(key)) return;
    ranges_[key] = range;
    if (slot.kind == Slot::Kind::Scalar && key.is_content()) first_.addresses.insert({key.slot});
}

// Its fields start as parameters of their types would.
void Space::invent_tiling() {
    for (size_t slot = 0; slot < signature_->slots.size(); ++slot) {
        const Slot& tiling = signature_->slots[slot];
        if (tiling.contents || given_.files.contains(slot)) continue;
        for (const Parameter& field : tiling.fields)
            first_.numbers.emplace(InputKey{slot, InputKey::Field::Member, field.offset, *field.type},
                                   invented_scalar(*field.type));
    }
}

void Space::invent_tables_of_offsets() {
    for (size_t slot = 0; slot < signature_->slots.size(); ++slot) {
        const auto is_content = [&](const auto& entry) {
            return entry.first.slot == slot && entry.first.is_content();
        };
        const auto bounds_elements = [&](const auto& entry) {
            return is_content(entry) && entry.first.field != Field::Step;
        };
        if (!is_table_of_offsets(signature_->slots[slot]) || first_.files.contains(slot) ||
            std::ranges::any_of(first_.numbers, is_content) || std::ranges::any_of(ranges_, bounds_elements))
            continue;
        tables_of_offsets_.insert(slot);
        first_.numbers[{slot, Field::Fill}] = Number::of(0);
        first_.numbers[{slot, Field::Step}] = Number::of(kInventedLength);
    }
}

bool Space::is_untyped(const InputKey& key) const {
    const Slot& slot = signature_->slots[key.slot];
    if (key.is_content()) return key.field == Field::Member || !slot.type || slot.kind == Slot::Kind::Scalar;
    return key.field == Field::Value && signature_->convention->has_untyped_slots &&
           slot.type.value_or(Type::U64) == Type::U64;
}

Type Space::type_of(const InputKey& key) const {
    if (key.field == Field::Member) return key.type;
    if (key.field == Field::Shape) return Type::U32;
    if (key.field == Field::Step) return Type::I64;
    if (key.field == Field::Value || !is_untyped(key))
        return signature_->slots[key.slot].type.value_or(Type::I64);
    const auto learned = types_.find(key.slot);
    if (learned == types_.end()) return Type::I64;
    return learned->second == Type::I8 ? Type::U8 : learned->second;
}

Number Space::number_of(const InputKey& key, int64_t value) const {
    const Type type = type_of(key);
    if (!isa::is_float(type) && type != Type::U64) return Number::of(value);
    return *Number::parse(scalar_text(type, static_cast<uint64_t>(value)));
}

std::vector<InputKey> Space::knobs_among(const std::set<InputKey>& consulted) const {
    std::vector<InputKey> knobs;
    for (const InputKey& key : consulted) {
        if (is_free(key)) knobs.push_back(key);
        const InputKey step{key.slot, Field::Step};
        const bool rises = tables_of_offsets_.contains(key.slot) || ranges_.contains(step);
        if (key.field == Field::Fill && rises && is_free(step)) knobs.push_back(step);
    }
    return knobs;
}

Choice Space::choice_of(const Arguments& arguments) const {
    Choice choice;
    for (const auto& [name, text] : arguments) {
        if (!applicable_name(*signature_, name + '?')) continue;
        const InputKey key = parse_key(*signature_, name);
        const std::optional<Number> number = Number::parse(text);
        if (text == kNullPointer && may_be_null(key.slot)) choice.nulls.insert(key.slot);
        if (!number || !is_free(key)) continue;
        choice = is_real(key) ? with_real(choice, key, number->real)
                              : with_bits(choice, key, number->integer.value_or(0));
    }
    return choice;
}

Inputs Space::inputs(const Choice& choice) const {
    Inputs inputs = first_;
    for (const auto& [key, value] : choice.values) inputs.numbers[key] = number_of(key, value);
    for (const size_t slot : choice.nulls) {
        std::erase_if(inputs.numbers, [&](const auto& entry) { return entry.first.slot == slot; });
        std::erase_if(inputs.addresses, [&](const InputKey& key) { return key.slot == slot; });
        if (signature_->slots[slot].kind == Slot::Kind::Scalar) {
            inputs.numbers[{slot}] = Number::of(0);
        } else {
            inputs.files[slot] = kNullPointer;
        }
    }
    return inputs;
}

Arguments Space::changed_arguments(const Choice& choice) const {
    Inputs changed = inputs(choice);
    std::erase_if(changed.files, [&](const auto& entry) { return !choice.nulls.contains(entry.first); });
    std::erase_if(changed.addresses, [&](const InputKey& key) { return given_.addresses.contains(key); });
    std::erase_if(changed.numbers, [&](const auto& entry) {
        const InputKey& key = entry.first;
        // A table that is given its step no longer starts at 0 by itself.
        const bool starts_table =
            tables_of_offsets_.contains(key.slot) && choice.values.contains({key.slot, Field::Step});
        return !choice.values.contains(key) && !choice.nulls.contains(key.slot) && !starts_table;
    });
    return changed.arguments(*signature_);
}

// Empty where the bytes are a float's pattern, or a part of other numbers.
std::optional<Wide> Space::known_value(const Choice& choice, const InputKey& key) const {
    const Type type = type_of(key);
    if (const auto chosen = choice.values.find(key); chosen != choice.values.end())
        return cut_to(type, chosen->second);
    if (const Number* number = first_.find(key)) return cut_to(type, number->bits(type));
    if (key.field == Field::Value) return cut_to(type, first_.scalar(*signature_, key.slot).bits(type));
    if (key.field == Field::Member || is_real(key)) return std::nullopt;
    if (key.field != Field::Element) return first_.integer(key);
    return cut_to(
        type, value(choice, {key.slot, Field::Fill}) + value(choice, {key.slot, Field::Step}) * key.index);
}

Wide Space::value(const Choice& choice, const InputKey& key) const {
    if (const auto known = known_value(choice, key)) return *known;
    const InputKey fill{key.slot, Field::Fill};
    if (is_real(fill)) return is_real(key) ? isa::encode_float(type_of(key), kInventedFloat) : 0;
    const uint64_t width = isa::size_of(type_of(fill));
    Wide bits = 0;
    for (uint64_t i = 0; i < isa::size_of(key.type); ++i) {
        const uint64_t offset = key.index + i;
        bits |= (value(choice, {key.slot, Field::Element, offset / width}) >> offset % width * 8 & UINT8_MAX)
                << i * 8;
    }
    return cut_to(key.type, bits);
}

std::string Space::text(const Choice& choice, const InputKey& key) const {
    return number_of(key, static_cast<int64_t>(value(choice, key))).text;
}

std::pair<uint64_t, uint64_t> Space::span_of(const InputKey& key) const {
    if (key.field != Field::Element && key.field != Field::Member) return {};
    const uint64_t width = isa::size_of(type_of(key));
    const uint64_t begin = key.field == Field::Element ? key.index * width : key.index;
    return {begin, begin + width};
}

bool Space::overlap(const InputKey& a, const InputKey& b) const {
    return a == b ||
           (a.slot == b.slot && span_of(a).first < span_of(b).second && span_of(b).first < span_of(a).second);
}

bool Space::is_given(const InputKey& key) const {
    if (given_.files.contains(key.slot)) return true;
    if (std::ranges::any_of(given_.numbers, [&](const auto& entry) { return overlap(entry.first, key); }))
        return true;
    return key.is_content() && (given_.find({key.slot, Field::Fill}) != nullptr ||
                                given_.find({key.slot, Field::Step}) != nullptr);
}

bool Space::is_free(const InputKey& key) const {
    const auto covers_key = [&](const InputKey& address) { return overlap(address, key); };
    if (is_given(key) || std::ranges::any_of(first_.addresses, covers_key)) return false;
    if (tables_of_offsets_.contains(key.slot) && key.is_content()) return key.field == Field::Step;
    if (key.field == Field::Step) return ranges_.contains(key) || range({key.slot, Field::Fill}) == nullptr;
    // A table whose step is declared is not varied entry by entry.
    if (key.field > Field::Step && ranges_.contains({key.slot, Field::Step})) return ranges_.contains(key);
    const Type type = type_of(key);
    return isa::is_integer(type) || (isa::is_float(type) && isa::size_of(type) > 1);
}

const Range* Space::range(const InputKey& key) const {
    auto found = ranges_.find(key);
    if (found == ranges_.end() && (key.field == Field::Element || key.field == Field::Member))
        found = ranges_.find({key.slot, Field::Fill});
    return found != ranges_.end() ? &found->second : nullptr;
}

bool Space::is_modest(const InputKey& key, Wide value) const {
    return range(key) != nullptr || is_real(key) || (value >= 0 && value <= kLargestModest);
}

bool Space::is_modest(const Choice& choice) const {
    return std::ranges::all_of(choice.values,
                               [&](const auto& entry) { return is_modest(entry.first, entry.second); });
}

Choice Space::with(Choice choice, const InputKey& key, Wide value) const {
    if (is_real(key)) return with_real(std::move(choice), key, static_cast<double>(value));
    if (range(key) == nullptr) {
        const Type type = type_of(key);
        const Wide most = type == Type::Bool ? 1 : cut_to(type, isa::highest_value(type));
        value = std::clamp<Wide>(value, 0, std::min<Wide>(most, kLargestModest));
    }
    return with_bits(std::move(choice), key, value);
}

Choice Space::with_bits(Choice choice, const InputKey& key, Wide value) const {
    const Range* declared = is_real(key) ? nullptr : range(key);
    value = cut_to(type_of(key), declared != nullptr ? nearest(*declared, value) : value);
    std::erase_if(choice.values, [&](const auto& entry) {
        return overlap(entry.first, key) && isa::size_of(type_of(entry.first)) <= isa::size_of(type_of(key));
    });
    if (known_value(choice, key) != value) choice.values[key] = static_cast<int64_t>(value);
    return choice;
}

Choice Space::with_real(Choice choice, const InputKey& key, double value) const {
    if (const Range* declared = range(key)) value = std::clamp(value, declared->low, declared->high);
    return with_bits(std::move(choice), key, isa::encode_float(type_of(key), value));
}

// To say anything of a buffer is to say that there is one.
bool Space::may_be_null(size_t slot) const {
    const auto is_its = [&](const auto& entry) { return entry.first.slot == slot; };
    const bool points =
        signature_->slots[slot].kind == Slot::Kind::Buffer || first_.addresses.contains({slot});
    return points && !given_.files.contains(slot) && std::ranges::none_of(given_.numbers, is_its) &&
           std::ranges::none_of(ranges_, is_its);
}

bool Space::is_vouched_for(const Choice& choice) const {
    const bool is_described = has_declared() || blocks_ || !given_.numbers.empty() || !given_.files.empty();
    return is_described && choice.nulls.empty() && !invents_blocks(choice) &&
           std::ranges::all_of(choice.values,
                               [&](const auto& entry) { return range(entry.first) != nullptr; });
}

Space Space::starting_from(const Choice& choice) const {
    Space moved = *this;
    moved.first_ = inputs(choice);
    return moved;
}

Space Space::starting_from_given(Arguments arguments) const {
    std::erase_if(arguments, [](const auto& one) {
        return one.first.ends_with(".bytes") || one.first.ends_with(".bytes?");
    });
    for (auto& [name, text] : arguments) {
        if (name.ends_with('?')) name.pop_back();
    }
    return starting_from(choice_of(arguments));
}

Space Space::taking_as_address(const InputKey& key) const {
    Space wider = *this;
    wider.first_.addresses.insert(key);
    wider.first_.numbers.erase(key);
    return wider;
}

Space Space::holding_declared(const Choice& choice) const {
    Space held = *this;
    for (const auto& [key, number] : inputs(choice).numbers) {
        if (range(key) != nullptr) held.given_.numbers[key] = held.first_.numbers[key] = number;
    }
    held.ranges_.clear();
    if (!invents_blocks(choice)) held.blocks_ = blocks(choice);
    held.other_blocks_.clear();
    return held;
}

}  // namespace aicsim::sim
