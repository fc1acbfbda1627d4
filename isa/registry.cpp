#include "isa/registry.hpp"

#include <fmt/format.h>

#include <map>

#include "isa/vocabulary.hpp"

namespace aicsim::isa {
namespace {

std::map<std::string_view, Lowering>& registry() {
    static std::map<std::string_view, Lowering> lowerings;
    return lowerings;
}

}  // namespace

Registration::Registration(std::initializer_list<Lowering> lowerings) {
    for (const Lowering& lowering : lowerings) {
        if (!registry().emplace(lowering.name, lowering).second) {
            throw std::logic_error(fmt::format("{} is registered twice", lowering.name));
        }
    }
}

const Lowering* find_lowering(std::string_view name) {
    const auto found = registry().find(name);
    return found == registry().end() ? nullptr : &found->second;
}

const Lowering& lowering_of(std::string_view name) {
    const Lowering* lowering = find_lowering(name);
    if (lowering == nullptr) throw Unsupported(fmt::format("`{}` is not supported", name));
    return *lowering;
}

std::vector<Lowering> all_lowerings() {
    std::vector<Lowering> lowerings;
    for (const auto& entry : registry()) lowerings.push_back(entry.second);
    return lowerings;
}

}  // namespace aicsim::isa
