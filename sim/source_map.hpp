// From sites to the user's source. Answers are the same whichever compiler built the kernel.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/result.hpp"

namespace aicsim::sim {

// A call from the user's code into Ascend C.
struct ApiCall {
    std::string_view name;   // empty for a site that lies in none
    uint32_t number = 0;     // the same for all its sites, on every trip
    bool is_direct = false;  // the site lies in the called function itself
};

class SourceMap {
public:
    virtual ~SourceMap() = default;

    // The user's line, never one of our headers, with no label. `mnemonic` finds the call on or near it.
    virtual const Location& locate(isa::SiteId site, std::string_view mnemonic) = 0;
    // The operand as the user wrote it, or as a generator's comment names it; empty if unknown.
    virtual std::string operand_name(isa::SiteId site, std::string_view mnemonic, int operand) = 0;
    // The user's frames as the compiler gives them, innermost first and without their text. Each lies within
    // the statement that makes the call.
    virtual std::vector<Caller> frames_of_site(isa::SiteId site) = 0;
    // The line of the user's code at this address of a loaded kernel, if it is theirs.
    virtual std::optional<SourceLine> line_at(uintptr_t address) = 0;
    // The line of the `if`, loop or `switch` in whose head that code lies.
    virtual std::optional<SourceLine> branch_at(uintptr_t address) = 0;
    // Every compiled line that calls an instruction.
    virtual const std::set<SourceLine>& instruction_sites() = 0;

    [[nodiscard]] virtual bool has_ascend_c() const { return false; }
    virtual ApiCall api_call_at(isa::SiteId /*site*/) { return {}; }
};

}  // namespace aicsim::sim
