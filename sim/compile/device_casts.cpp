#include "sim/compile/device_casts.hpp"

namespace aicsim::sim {
namespace {

bool ends_in_one_pointer(const Tokens& tokens, size_t close) {
    return tokens[close - 1] == "*" && tokens[close - 2] != "*";
}

// A parameter list or a `sizeof` has a name before it, and a cast an operand after it.
bool is_cast(const Tokens& tokens, size_t open, size_t close) {
    const Token& before = tokens[open - 1];
    const Token& after = tokens[close + 1];
    const bool starts_macro = tokens[open - 2] == "define" && !tokens.gap_before(open).empty();
    if (before.is_identifier() && before != "return" && !starts_macro) return false;
    return (after.is_identifier() && !is_one_of(after.text, {"const", "noexcept"})) ||
           after.kind == Token::Kind::Number || is_one_of(after.text, {"(", "&"});
}

}  // namespace

void rewrite_ub_cast(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits) {
    size_t open = qualifier - 1;
    while (is_one_of(tokens[open].text, {"const", "volatile"})) --open;
    if (tokens[open] != "(" && tokens[open] != "<") return;
    const auto close = tokens.partner(open);
    if (!close || !ends_in_one_pointer(tokens, *close)) return;
    if (tokens[open] == "<" && tokens[open - 1] == "reinterpret_cast") {
        edits.push_back({{open - 1, open}, "aicsim::ub_cast"});
    } else if (tokens[open] == "(" && is_cast(tokens, open, *close)) {
        edits.push_back({{*close, *close + 1}, ")(aicsim::UbAddress)"});
    }
}

void rewrite_gm_specialization(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits) {
    if (tokens[qualifier - 3] != "struct" || tokens[qualifier - 1] != "<" || tokens[qualifier + 2] != ">")
        return;
    edits.push_back(
        {{qualifier, qualifier + 2}, "aicsim::Identity<" + std::string(tokens[qualifier + 1].text) + ">"});
}

void drop_redeclaration(const Tokens& tokens, size_t name, std::vector<Edit>& edits) {
    if (tokens[name - 1].text.ends_with("_t") && tokens.text_of({name + 1, name + 4}) == "();")
        edits.push_back({{name - 1, name + 3}, ""});
}

}  // namespace aicsim::sim
