// kernel_entry(args) declares nothing, so its slots are read off the statements that unpack them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "sim/launch/simpler.hpp"
#include "sim/text/number.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

using isa::Type;

constexpr std::array<std::pair<std::string_view, Type>, 22> kTypeNames{{
    {"float", Type::F32},
    {"half", Type::F16},
    {"float16_t", Type::F16},
    {"bfloat16_t", Type::BF16},
    {"double", Type::F64},
    {"bool", Type::Bool},
    {"int8_t", Type::I8},
    {"uint8_t", Type::U8},
    {"int16_t", Type::I16},
    {"uint16_t", Type::U16},
    {"int", Type::I32},
    {"int32_t", Type::I32},
    {"unsigned", Type::U32},
    {"uint32_t", Type::U32},
    {"int64_t", Type::I64},
    {"uint64_t", Type::U64},
    {"size_t", Type::U64},
    {"float8_e4m3_t", Type::F8E4M3},
    {"float8_e5m2_t", Type::F8E5M2},
    {"float8_e8m0_t", Type::F8E8M0},
    {"float4_e2m1x2_t", Type::PackedF4E2M1},
    {"float4_e1m2x2_t", Type::PackedF4E1M2},
}};

std::optional<Type> type_named(std::string_view word) {
    for (const auto& [name, type] : kTypeNames) {
        if (name == word) return type;
    }
    return std::nullopt;
}

// Generators append the history of a value to its name.
std::string plain_name(std::string_view name) {
    for (const std::string_view suffix : {"_inline", "__"}) name = name.substr(0, name.find(suffix, 1));
    return std::string(name);
}

class Reader {
public:
    Reader(std::string_view source, std::string_view array) : tokens_(source), array_(array) {}

    void fill_in(std::vector<Slot>& slots) const {
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (!matches(at, {array_, "[", "", "]"})) continue;
            const std::optional<uint64_t> index = constant(tokens_[at + 2].text);
            if (index && *index < slots.size() && slots[*index].kind == Slot::Kind::Unseen) {
                slots[*index] = slot_at(at);
            }
        }
    }

private:
    // An empty word in the pattern matches any token.
    [[nodiscard]] bool matches(size_t at, std::initializer_list<std::string_view> pattern) const {
        return std::ranges::all_of(pattern, [&](auto word) { return tokens_[at++] == word || word.empty(); });
    }

    [[nodiscard]] std::optional<size_t> find(size_t from,
                                             std::initializer_list<std::string_view> pattern) const {
        for (size_t at = from; at < tokens_.size(); ++at) {
            if (matches(at, pattern)) return at;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<uint64_t> constant(std::string_view word) const {
        std::optional<Number> number = Number::parse(word);
        if (const auto definition = number ? std::nullopt : find(0, {"constexpr", "", word, "=", "", ";"})) {
            number = Number::parse(tokens_[*definition + 4].text);
        }
        return number ? number->integer : std::nullopt;
    }

    // The part of the statement that comes before `at`.
    [[nodiscard]] std::span<const Token> lead_up(size_t at) const {
        size_t begin = at;
        while (begin > 0 && !is_one_of(tokens_[begin - 1].text, {";", "{", "}"}) &&
               !tokens_[begin - 1].in_directive)
            --begin;
        return {tokens_.begin() + begin, at - begin};
    }

    // The variable that the statement assigns to; for `a.b = ...` it is `a`.
    [[nodiscard]] std::string_view assigned(size_t at) const {
        const std::span<const Token> before = lead_up(at);
        const size_t sign = std::find(before.begin(), before.end(), "=") - before.begin();
        if (sign == 0 || sign == before.size() || !before[sign - 1].is_identifier()) return {};
        return before[sign >= 3 && before[sign - 2] == "." ? sign - 3 : sign - 1].text;
    }

    // T, where a cast to `T*` stands right before `at`.
    [[nodiscard]] std::string_view pointee(size_t at) const {
        const bool cast = matches(at - 4, {"", "*", ">", "("}) || matches(at - 4, {"", "*", ")", "("});
        if (cast) return tokens_[at - 4].text;
        return matches(at - 3, {"", "*", ")"}) ? tokens_[at - 3].text : std::string_view();
    }

    // What follows `// Unpack` above the statement, or above the union that it fills.
    [[nodiscard]] std::string_view unpack_comment(size_t at) const {
        constexpr std::string_view kMark = "// Unpack ";
        for (; at > 0 && !matches(at - 1, {array_, "["}); --at) {
            const std::string_view gap = tokens_.gap_before(at);
            if (const size_t mark = gap.rfind(kMark); mark != std::string_view::npos)
                return gap.substr(mark + kMark.size());
        }
        return {};
    }

    [[nodiscard]] Slot slot_at(size_t at) const {
        const std::string_view target = pointee(at);
        const std::string_view comment = unpack_comment(at);
        Slot slot;
        if (const std::string_view variable = assigned(at); !variable.empty())
            slot.aliases.emplace_back(variable);
        if (target.ends_with("Tensor") || target == "TensorData" || (!target.empty() && use_of_address(at))) {
            describe_tensor(slot, at);
        } else if (is_peer_context_type(target) || comment.starts_with("CommContext")) {
            slot.kind = Slot::Kind::PeerContext;
        } else if (!target.empty()) {
            slot.kind = Slot::Kind::Buffer;
            slot.type = type_named(target);
        } else {
            describe_scalar(slot, at);
        }
        if (slot.kind != Slot::Kind::Scalar && slot.type == Type::U8) slot.type.reset();
        if (const size_t colon = comment.find(':'); colon != std::string_view::npos) {
            const Tokens words(comment.substr(colon + 1));
            if (words.size() == 1) slot.aliases.emplace_back(words[0].text);
        }
        return slot;
    }

    [[nodiscard]] std::optional<size_t> use_of_address(size_t at) const {
        const std::string_view descriptor = assigned(at);
        return descriptor.empty() ? std::nullopt : find(at, {descriptor, "->", "buffer", ".", "addr"});
    }

    void describe_tensor(Slot& slot, size_t at) const {
        slot.kind = Slot::Kind::Tensor;
        const auto use = use_of_address(at);
        if (!use) return;
        slot.type = type_named(pointee(*use));
        const std::string_view data = assigned(*use);
        if (!data.empty()) slot.aliases.emplace_back(data);
    }

    void describe_scalar(Slot& slot, size_t at) const {
        slot.kind = Slot::Kind::Scalar;
        const std::string_view variable = assigned(at);
        const std::span<const Token> before = lead_up(at);
        if (before.size() >= 2 && before[1] == ".") {
            slot.type = union_member_type(variable, at);
            const auto use = find(at, {"", "=", variable, "."});
            if (use) slot.aliases.emplace_back(tokens_[*use].text);
        } else if (!variable.empty() && find(at, {"from_u64", "<", "float", ">", "(", variable, ")"})) {
            slot.type = Type::F32;
        } else if (!variable.empty()) {
            for (const Token& token : before) slot.type = slot.type ? slot.type : type_named(token.text);
        }
    }

    // Of `union { uint64_t bits; T value; } variable;`, T.
    [[nodiscard]] std::optional<Type> union_member_type(std::string_view variable, size_t use) const {
        while (use > 0 && !matches(use, {"}", variable, ";"})) --use;
        std::optional<Type> type;
        for (; use > 0 && tokens_[use] != "{" && type.value_or(Type::U64) == Type::U64; --use) {
            if (const auto member = type_named(tokens_[use].text)) type = member;
        }
        return type;
    }

    Tokens tokens_;
    std::string_view array_;
};

// The last alias is the most telling. It is shortened where that leaves it unique.
void choose_names(std::vector<Slot>& slots) {
    std::map<std::string, int> uses;
    for (const Slot& slot : slots) {
        if (slot.aliases.empty()) continue;
        const std::string& full = slot.aliases.back();
        ++uses[full];
        if (plain_name(full) != full) ++uses[plain_name(full)];
    }
    for (size_t i = 0; i < slots.size(); ++i) {
        Slot& slot = slots[i];
        slot.name = fmt::format("arg{}", i);
        if (slot.aliases.empty()) continue;
        for (const std::string& name : {slot.aliases.back(), plain_name(slot.aliases.back())}) {
            if (uses[name] == 1) slot.name = name;
        }
    }
}

}  // namespace

Signature simpler::signature_of(const Entry& entry, std::span<const std::string> sources) {
    Signature signature{std::vector<Slot>(kSlots), &kConvention};
    if (!entry.parameters.empty() && !entry.parameters.front().name.empty()) {
        const std::string& array = entry.parameters.front().name;
        for (const std::string& source : sources) {
            if (source.find(array) != std::string::npos) Reader(source, array).fill_in(signature.slots);
        }
    }
    choose_names(signature.slots);
    return signature;
}

}  // namespace aicsim::sim
