// The few pieces of C++ grammar that can be told from tokens alone.
#pragma once

#include "sim/text/tokens.hpp"

namespace aicsim::sim {

// The name in `name<arguments>` or `name`, from its last token.
size_t name_ending_at(const Tokens& tokens, size_t last);

// The first token of `a::b<c>::name`, from the name.
size_t start_of_qualified_name(const Tokens& tokens, size_t name);

// The opening bracket in `name(` or `name<arguments>(`.
std::optional<size_t> arguments_of_call(const Tokens& tokens, size_t name);

// The simple statement, or the head of the compound one, that holds a token. It ends before its semicolon.
TokenRange statement_around(const Tokens& tokens, size_t token);

}  // namespace aicsim::sim
