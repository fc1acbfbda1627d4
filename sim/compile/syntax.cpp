#include "sim/compile/syntax.hpp"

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

bool starts_operand(const Token& token) {
    return token.kind != Token::Kind::None &&
           (token.kind != Token::Kind::Punctuation || token == "(" || token == "::");
}

size_t past_name(const Tokens& tokens, size_t at) {
    for (;; ++at) {
        while (is_one_of(tokens[at].text, {"::", "template", "typename"})) ++at;
        const auto close = tokens[++at] == "<" ? tokens.partner(at) : std::nullopt;
        if (close && is_one_of(tokens[*close + 1].text, {"(", "{", "::"})) at = *close + 1;
        if (tokens[at] != "::") return at;
    }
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

size_t end_of_cast_operand(const Tokens& tokens, size_t first) {
    size_t at = first;
    for (;;) {
        while (is_one_of(tokens[at].text, {"*", "&", "-", "+", "~", "!"})) ++at;
        if (tokens[at] != "(") break;
        // Brackets that an operand follows are another cast.
        const size_t next = past_brackets(tokens, at);
        if (!starts_operand(tokens[next]) || tokens[next].in_directive != tokens[at].in_directive) break;
        at = next;
    }
    at = tokens[at] == "(" ? past_brackets(tokens, at) : past_name(tokens, at);
    for (;;) {
        if (is_one_of(tokens[at].text, {"(", "[", "{"})) {
            at = past_brackets(tokens, at);
        } else if (tokens[at] == "." || tokens[at] == "->") {
            at = past_name(tokens, at + 1);
        } else {
            return std::min(at, tokens.size());
        }
    }
}

}  // namespace aicsim::sim
