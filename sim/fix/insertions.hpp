// Text added to a source file, in the file's own indentation and line ends.
#pragma once

#include "sim/fix/statements.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

using Insertions = std::vector<Insertion>;
using Calls = std::vector<std::string>;

// On lines of their own where the statement has its own, and within new braces where it needs them.
Insertions insert_before(const std::string& file, const Tokens& tokens, const Statement& statement,
                         const Calls& calls);
Insertions insert_after(const std::string& file, const Tokens& tokens, const Statement& statement,
                        const Calls& calls);

// The text of one file with those of the insertions that are for it. Those at one place keep their order.
std::string with_insertions(const std::string& file, std::string_view text, const Insertions& insertions);

// From a place in a patched file to where it was before. An added line becomes line zero.
void move_to_original(Location& location, const Insertions& insertions);

}  // namespace aicsim::sim
