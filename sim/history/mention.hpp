#pragma once

#include "isa/instruction.hpp"

namespace aicsim::sim {

// An instruction, for as long as a checker wants to remember it.
struct Mention {
    Mention() = default;
    Mention(isa::SiteId at, std::string_view called) : site(at), mnemonic(called) {}
    Mention(const isa::Instruction& instruction)  // NOLINT(google-explicit-constructor)
        : site(instruction.site), hidden(instruction.hidden), mnemonic(instruction.mnemonic) {}

    bool operator==(const Mention&) const = default;

    isa::SiteId site = 0;
    bool hidden = false;
    std::string_view mnemonic;
};

}  // namespace aicsim::sim
