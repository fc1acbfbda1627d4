// Turns the syntax that only the device compiler knows into C++, without moving a line.
#pragma once

#include <functional>
#include <string>

#include "sim/text/tokens.hpp"

namespace aicsim::sim {

// Replaces tokens, or inserts before `range.begin` if the range is empty.
struct Edit {
    TokenRange range;
    std::string text;
    bool follows_previous = false;  // an insertion goes straight after the token before, and so on its line
};

// [aicore].
std::vector<Edit> edits_for_any_code(const Tokens& tokens);

// Inline assembly, register-level and SIMT code, and the uses of `__ubuf__` and `__gm__` that an empty macro
// cannot serve.
std::vector<Edit> edits_for_device_code(const Tokens& tokens);

// Carries an entry's kind of core into its body, which heads under an #if may share.
std::vector<Edit> edits_for_declared_cores(const Tokens& tokens, const std::function<bool(size_t)>& is_live);

// The qualifiers of the AICORE functions that ptoas would have generated: those that return nothing, are
// neither static, inline nor templates, and that the file does not call.
std::vector<size_t> plain_functions(const Tokens& tokens);

// An edit inside the range of an earlier one is dropped.
std::string apply_edits(const Tokens& tokens, std::vector<Edit> edits);

}  // namespace aicsim::sim
