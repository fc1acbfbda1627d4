#include "sim/launch/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/compile/tokens.hpp"

namespace aicsim::sim {
namespace {

bool is_declared_peer_context(std::string_view name, std::span<const std::string> sources) {
    for (const std::string& source : sources) {
        if (source.find("Context") == std::string::npos) continue;
        const Tokens tokens(source);
        for (size_t i = 2; i < tokens.size(); ++i) {
            if (tokens[i] == name && tokens[i - 1] == "*" && is_peer_context_type(tokens[i - 2].text))
                return true;
        }
    }
    return false;
}

Slot slot_of(const Parameter& parameter, size_t position, std::span<const std::string> sources) {
    Slot slot{.kind = Slot::Kind::Scalar, .name = parameter.name, .type = parameter.type};
    if (slot.name.empty()) slot.name = fmt::format("arg{}", position);
    if (parameter.kind == Parameter::Kind::Pointer) {
        const bool leads_away = !slot.type && is_declared_peer_context(slot.name, sources);
        slot.kind = leads_away ? Slot::Kind::PeerContext : Slot::Kind::Buffer;
        if (slot.type == isa::Type::U8) slot.type.reset();
    } else if (parameter.kind == Parameter::Kind::Record || !slot.type) {
        throw std::runtime_error(fmt::format(
            "unsupported: parameter `{}` is a struct passed by value; launch it from a host program built "
            "with `aicsim c++`",
            slot.name));
    }
    return slot;
}

}  // namespace

bool is_peer_context_type(std::string_view name) {
    const auto holds = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
    return name.ends_with("Context") && (holds("Comm") || holds("Hccl")) && !holds("Common");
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
        if (slot.kind == Slot::Kind::Unseen) continue;
        known += fmt::format("{}{} ({})", known.empty() ? "" : ", ", slot.name, i);
    }
    throw std::runtime_error(
        fmt::format("unknown argument `{}`: the entry takes {}", name, known.empty() ? "none" : known));
}

Signature global_signature(const Entry& entry, std::span<const std::string> sources) {
    Signature signature;
    for (const Parameter& parameter : entry.parameters) {
        signature.slots.push_back(slot_of(parameter, signature.slots.size(), sources));
    }
    return signature;
}

}  // namespace aicsim::sim
