// Finds calls and names in a user's file. Compilers disagree on which token of a call they report, so a
// position from the debug information only selects a statement, and the text decides the rest.
#pragma once

#include <set>
#include <string>

#include "sim/result.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {

// Without its line end. Lines count from 1.
std::string line_of(std::string_view text, int line);

class SourceText {
public:
    using Names = std::set<std::string_view>;

    struct Position {
        int line = 0, column = 0;
    };

    // Both must outlive this.
    SourceText(const std::string& name, const std::string& text);

    // The call of `mnemonic` in the statement at that position, or else the statement.
    [[nodiscard]] Location locate(Position position, std::string_view mnemonic) const;
    [[nodiscard]] std::string operand_name(Position position, std::string_view mnemonic, int operand) const;

    // The line of the `if`, loop or `switch` in whose head the position lies.
    [[nodiscard]] std::optional<SourceLine> branch_around(Position position) const;

    // The lines on which the statement at that position calls one of `names`.
    [[nodiscard]] std::vector<SourceLine> calls_near(Position position, const Names& names) const;
    // The macros whose definitions use one of `names`.
    [[nodiscard]] std::vector<std::string_view> macros_using(const Names& names) const;

private:
    [[nodiscard]] size_t token_at(Position position) const;
    [[nodiscard]] std::optional<size_t> find_call(Position position, std::string_view mnemonic) const;
    [[nodiscard]] std::string generator_name(size_t use) const;

    const std::string& name_;
    Tokens tokens_;
    bool is_generated_;
    std::vector<size_t> line_starts_{0};
};

}  // namespace aicsim::sim
