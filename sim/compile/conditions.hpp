// Which tokens the preprocessor keeps, as far as that follows from macros that are known beforehand.
#pragma once

#include <map>
#include <string>

#include "sim/text/tokens.hpp"

namespace aicsim::sim {

struct KnownMacro {
    bool defined = false;
    std::optional<long> value;
};

using KnownMacros = std::map<std::string, KnownMacro, std::less<>>;

enum class Presence : uint8_t {
    Absent,
    Possible,
    Certain,
    Settled,  // in a conditional directive whose outcome is known, which therefore has no effect of its own
};

// One answer for each token.
std::vector<Presence> presence_of(const Tokens& tokens, const KnownMacros& macros);

}  // namespace aicsim::sim
