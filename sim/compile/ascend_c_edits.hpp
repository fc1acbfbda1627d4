// Rewrites Ascend C, without moving a line: the vendor's headers get aicsim/ascend_c/hooks.hpp's calls, and
// an entry gets what the build's wrapper would do before it.
#pragma once

#include <set>

#include "sim/compile/rewriter.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// Part of the name of a library's copy. Raise it with any change to what the copy holds.
inline constexpr const char* kEditsVersion = "9";

class LibraryEditor {
public:
    std::string rewritten(const std::string& text);
    // The functions that must be hooked and that no text so far has defined.
    [[nodiscard]] Words missing_hooks() const;

private:
    std::set<std::string_view> hooked_;
};

// Hands the workspace to the library.
std::vector<Edit> edits_for_ascend_c_entries(const Tokens& tokens, bool is_operator);

// For what an operator's own compilers take, and the host's need not.
std::vector<Edit> edits_for_operators(const Tokens& tokens);

// The device's pass needs the bodies of GoogleTest's cases for the templates that they name, and nothing
// else.
std::vector<Edit> edits_without_test_registration(const Tokens& tokens);

}  // namespace aicsim::sim
