#include "sim/source/dead_cases.hpp"

#include <algorithm>

#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

// `static ... f(Enum name ...)`, whose callers are all in this file.
bool is_parameter_of_static(const Tokens& tokens, size_t at) {
    if (!tokens[at + 1].is_identifier() || !is_one_of(tokens[at + 2].text, {"=", ",", ")"})) return false;
    bool is_static = false;
    for (; at > 0 && !is_one_of(tokens[at].text, {";", "{", "}"}); --at) {
        if (tokens[at] == "__global__") return false;
        is_static |= tokens[at] == "static";
    }
    return is_static;
}

// With no cast to the type and no pointer to it, a value can only come from naming an enumerator.
bool is_never_produced(const Tokens& tokens, std::string_view type, std::string_view enumerator) {
    bool is_declared = false;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "decltype") return false;
        if (tokens[i] == type) {
            const bool is_definition = tokens[i - 2] == "enum" && tokens[i - 1] == "class";
            if (!is_definition && tokens[i + 1] != "::" && !is_parameter_of_static(tokens, i)) return false;
        } else if (tokens[i] == enumerator && tokens[i - 3] != "case") {
            // Zero also comes from `{}`, and an expression might equal another enumerator.
            const bool has_own_value = tokens[i - 1] == "," && tokens[i + 1] == "=" &&
                                       tokens[i + 2].kind == Token::Kind::Number &&
                                       !tokens[i + 2].text.starts_with('0');
            if (!has_own_value || is_declared) return false;
            is_declared = true;
        }
    }
    return is_declared;
}

// The next label of the same switch, or its end.
size_t end_of_case(const Tokens& tokens, size_t at) {
    while (at < tokens.size() && !is_one_of(tokens[at].text, {"case", "default", "}"})) {
        at = (tokens[at] == "{" ? tokens.partner(at).value_or(at) : at) + 1;
    }
    return at;
}

}  // namespace

std::set<SourceLine> lines_of_dead_cases(const std::vector<UserFile>& files) {
    std::set<SourceLine> dead;
    const UserFile& own = files.front();
    if (own.text.find("case") == std::string::npos) return dead;
    const Tokens tokens(own.text);
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] != "case" || tokens[i + 2] != "::" || tokens[i + 4] != ":") continue;
        const bool is_fallen_into = tokens[i - 1] != "{" && tokens[i - 2] != "break";
        const auto names_type = [&](const UserFile& file) {
            return file.text.find(tokens[i + 1].text) != std::string::npos;
        };
        if (is_fallen_into || std::any_of(files.begin() + 1, files.end(), names_type) ||
            !is_never_produced(tokens, tokens[i + 1].text, tokens[i + 3].text)) {
            continue;
        }
        const int end = tokens[end_of_case(tokens, i + 5)].line;
        for (int line = tokens[i].line + 1; line < end; ++line) dead.insert({own.name, line});
    }
    return dead;
}

}  // namespace aicsim::sim
