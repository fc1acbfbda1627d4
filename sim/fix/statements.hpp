// The statements around a token, as far as tokens alone can tell.
#pragma once

#include "sim/text/tokens.hpp"

namespace aicsim::sim {

struct Statement {
    TokenRange tokens;      // with its semicolon or closing brace
    size_t parent = 0;      // the first token of the block or statement that holds it
    bool in_block = false;  // false for the body of an `if` or a loop that has no braces
    bool is_loop = false;
    bool is_compound = false;  // a loop, an `if` or a `switch`
};

// From the innermost out to the body of its function, leaving out the blocks themselves.
std::vector<Statement> statements_around(const Tokens& tokens, size_t token);

// The last statement of the block that runs whenever this one does, unless a jump comes between.
Statement last_in_block(const Tokens& tokens, Statement statement);

}  // namespace aicsim::sim
