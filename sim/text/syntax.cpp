#include "sim/text/syntax.hpp"

namespace aicsim::sim {
namespace {

bool closes_condition(const Tokens& tokens, size_t at) {
    const auto open = tokens[at] == ")" ? tokens.partner(at) : std::nullopt;
    return open && is_one_of(tokens[*open - 1].text, {"if", "for", "while", "switch", "constexpr"});
}

bool is_boundary(const Tokens& tokens, size_t at) {
    const Token& token = tokens[at];
    return token.kind == Token::Kind::None || token.in_directive ||
           is_one_of(token.text, {";", "{", "}", "else", "do"}) || closes_condition(tokens, at);
}

size_t past_brackets(const Tokens& tokens, size_t open) {
    return std::max(open, tokens.partner(open).value_or(open)) + 1;
}

}  // namespace

size_t name_ending_at(const Tokens& tokens, size_t last) {
    const auto open = tokens[last] == ">" ? tokens.partner(last) : std::nullopt;
    return open && *open > 0 ? *open - 1 : last;
}

size_t start_of_qualified_name(const Tokens& tokens, size_t name) {
    size_t start = name;
    while (start > 0 && (tokens[start - 1] == "::" || tokens[start - 1] == "##")) {
        const size_t before = name_ending_at(tokens, start - 2);
        const bool qualifies =
            tokens[before].is_identifier() && !is_one_of(tokens[before].text, {"return", "else", "do"});
        if (!qualifies) return start - 1;
        start = before;
    }
    return start;
}

std::optional<size_t> arguments_of_call(const Tokens& tokens, size_t name) {
    const size_t open = tokens[name + 1] == "<" ? past_brackets(tokens, name + 1) : name + 1;
    return tokens[open] == "(" && tokens.partner(open) ? std::optional(open) : std::nullopt;
}

TokenRange statement_around(const Tokens& tokens, size_t token) {
    TokenRange range{token, token};
    while (!is_boundary(tokens, range.begin - 1)) --range.begin;
    while (!is_boundary(tokens, range.end)) ++range.end;
    if (closes_condition(tokens, range.end) || range.end == range.begin) ++range.end;
    return range;
}

}  // namespace aicsim::sim
