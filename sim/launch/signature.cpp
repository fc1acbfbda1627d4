#include "sim/launch/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "isa/numbers/values.hpp"
#include "sim/text/plain_letters.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

// As in `CommContext* name` or `reinterpret_cast<CommContext*>(name)`.
bool is_declared_peer_context(std::string_view name, std::span<const std::string> sources) {
    for (const std::string& source : sources) {
        if (source.find("Context") == std::string::npos) continue;
        const Tokens tokens(source);
        for (size_t i = 1; i < tokens.size(); ++i) {
            if (tokens[i] != "*" || !is_peer_context_type(tokens[i - 1].text)) continue;
            size_t next = i + 1;
            while (is_one_of(tokens[next].text, {">", ")", "("})) ++next;
            if (tokens[next] == name && (next == i + 1 || is_one_of(tokens[next + 1].text, {")", ";", ","})))
                return true;
        }
    }
    return false;
}

bool holds_any(const std::string& name, std::initializer_list<const char*> parts) {
    const std::string letters = plain_letters(name);
    return std::ranges::any_of(parts,
                               [&](const char* part) { return letters.find(part) != std::string::npos; });
}

Slot slot_of(const Parameter& parameter, std::string name, std::span<const std::string> sources) {
    Slot slot{.kind = Slot::Kind::Scalar, .name = std::move(name), .type = parameter.type};
    if (parameter.kind == Parameter::Kind::Pointer) {
        if (slot.type == isa::Type::U8) slot.type.reset();
        const bool leads_away =
            !slot.type && (holds_any(slot.name, {"hcclctx", "hcclcontext", "commctx", "commcontext"}) ||
                           is_declared_peer_context(slot.name, sources));
        slot.kind = leads_away ? Slot::Kind::PeerContext : Slot::Kind::Buffer;
    } else if (parameter.kind == Parameter::Kind::Record) {
        slot.kind = Slot::Kind::Record;
        if (!parameter.members.empty()) return slot;
        throw std::runtime_error(fmt::format(
            "unsupported: parameter `{}` is passed by value and is no plain struct of numbers and pointers; "
            "launch it from a host program built with `aicsim c++`",
            slot.name));
    }
    return slot;
}

}  // namespace

bool is_peer_context_type(std::string_view name) {
    const auto holds = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
    return name.ends_with("Context") && (holds("Comm") || holds("Hccl")) && !holds("Common");
}

bool counts_ranks(const Slot& slot) {
    return slot.kind == Slot::Kind::Scalar &&
           is_one_of(plain_letters(slot.name), {"nranks", "numranks", "ranknum", "ranksize", "rankcount",
                                                "ranks", "worldsize", "domainsize", "npes"});
}

bool names_own_rank(const Slot& slot) {
    return slot.kind == Slot::Kind::Scalar &&
           is_one_of(plain_letters(slot.name), {"rank", "myrank", "rankid", "myrankid", "localrank", "mype"});
}

bool is_table_of_offsets(const Slot& slot) {
    if (slot.kind != Slot::Kind::Buffer && slot.kind != Slot::Kind::Tensor) return false;
    return isa::is_integer(slot.type.value_or(isa::Type::I32)) &&
           holds_any(slot.name, {"cuseq", "indptr", "rowoffsets", "querystartloc"});
}

std::optional<size_t> Signature::position(std::string_view name) const {
    const auto named = std::ranges::find(slots, name, &Slot::name);
    if (named != slots.end()) return named - slots.begin();
    for (size_t i = 0; i < slots.size(); ++i) {
        if (name == std::to_string(i) || std::ranges::count(slots[i].aliases, name) > 0) return i;
    }
    return std::nullopt;
}

size_t Signature::find(std::string_view name) const {
    if (const auto found = position(name)) return *found;
    std::string known;
    for (size_t i = 0; i < slots.size(); ++i) {
        const Slot& slot = slots[i];
        if (slot.kind == Slot::Kind::Unseen || slot.kind == Slot::Kind::Record) continue;
        known += fmt::format("{}{} ({})", known.empty() ? "" : ", ", slot.name, i);
    }
    throw std::runtime_error(
        fmt::format("unknown argument `{}`: the entry takes {}", name, known.empty() ? "none" : known));
}

Signature global_signature(const Entry& entry, std::span<const std::string> sources) {
    Signature signature;
    std::vector<Slot>& slots = signature.slots;
    for (const Parameter& parameter : entry.parameters) {
        slots.push_back(slot_of(parameter,
                                parameter.name.empty() ? fmt::format("arg{}", slots.size()) : parameter.name,
                                sources));
    }
    for (size_t i = 0; i < entry.parameters.size(); ++i) {
        slots[i].first_member = slots.size();
        for (const Parameter& member : entry.parameters[i].members)
            slots.push_back(slot_of(member, slots[i].name + member.name, sources));
    }
    return signature;
}

}  // namespace aicsim::sim
