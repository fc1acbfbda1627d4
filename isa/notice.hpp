// What a lowering tells the checkers besides its instructions.
#pragma once

#include <string>

#include "isa/region.hpp"
#include "isa/rule.hpp"

namespace aicsim::isa {

// A checker picks out the kinds that it knows with dynamic_cast.
struct Notice {
    virtual ~Notice() = default;
};

// The call itself breaks a rule. In the texts, $0 to $9 stand for the names of its operands.
struct Objection : Notice {
    std::string_view rule;
    Severity severity = Severity::Error;
    std::string message;
    std::string fix;
    Region result;  // the bytes of the call's first operand, if that is a tile
    // An earlier call that is to blame as well.
    SiteId cause_site = 0;
    std::string_view cause_mnemonic, cause_label;
};

// A TPRINT is about to be issued, and takes its heading from whoever knows the source.
struct PrintNotice : Notice {
    Region region;
    std::string* label = nullptr;
};

}  // namespace aicsim::isa
