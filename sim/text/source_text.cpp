#include "sim/text/source_text.hpp"

#include <algorithm>

#include "sim/text/syntax.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

constexpr std::string_view kMark = "// pto: %";

// The longest argument that still reads as a name in a message.
constexpr size_t kLongestName = 48;

bool is_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// `q_inline123__ssa_v0` is `q`. A bare number names nothing.
std::string without_generator_suffixes(std::string_view name) {
    name = name.substr(0, name.find("__"));
    for (size_t at = 0;
         (at = name.rfind("_inline")) != std::string_view::npos && is_number(name.substr(at + 7));) {
        name = name.substr(0, at);
    }
    return is_number(name) ? "" : std::string(name);
}

bool declares(const Tokens& tokens, size_t name) {
    const Token& before = tokens[name - 1];
    return (before.is_identifier() || is_one_of(before.text, {">", "*", "&"})) &&
           is_one_of(tokens[name + 1].text, {"=", ";", "(", "{"});
}

}  // namespace

std::string line_of(std::string_view text, int line) {
    for (; line > 1; --line) {
        const size_t end = text.find('\n');
        if (end == std::string_view::npos) return {};
        text.remove_prefix(end + 1);
    }
    return std::string(text.substr(0, text.find('\n')));
}

SourceText::SourceText(const std::string& name, const std::string& text)
    : name_(name), tokens_(text), is_generated_(text.find(kMark) != std::string_view::npos) {
    for (size_t end = 0; (end = text.find('\n', line_starts_.back())) != std::string_view::npos;)
        line_starts_.push_back(end + 1);
}

// The last token that starts at or before the position, but none from an earlier line.
size_t SourceText::token_at(Position position) const {
    const auto after =
        std::ranges::upper_bound(tokens_, std::pair(position.line, position.column), {},
                                 [](const Token& token) { return std::pair(token.line, token.column); });
    const auto index = static_cast<size_t>(after - tokens_.begin());
    return tokens_[index - 1].line == position.line ? index - 1 : index;
}

// Clang points at the start of the callee and g++ at the bracket after it.
std::optional<size_t> SourceText::find_call(Position position, std::string_view mnemonic) const {
    const size_t token = token_at(position);
    const TokenRange statement = statement_around(tokens_, token);
    std::optional<size_t> found;
    for (size_t at = statement.begin; at < statement.end; ++at) {
        if (tokens_[at] != mnemonic || !arguments_of_call(tokens_, at)) continue;
        if (!found || start_of_qualified_name(tokens_, at) <= token) found = at;
    }
    return found;
}

Location SourceText::locate(Position position, std::string_view mnemonic) const {
    TokenRange span = statement_around(tokens_, token_at(position));
    if (const auto call = find_call(position, mnemonic)) {
        span = {*call, *tokens_.partner(*arguments_of_call(tokens_, *call)) + 1};
    }
    const Token& first = tokens_[span.begin];
    const std::string_view text = tokens_.text_of(span);
    Location location{{name_, first.line > 0 ? first.line : position.line}};
    if (const auto index = static_cast<size_t>(location.line - 1); index < line_starts_.size())
        location.text = line_of(tokens_.text().substr(line_starts_[index]), 1);
    location.column = first.column;
    location.length = static_cast<int>(std::min(text.size(), text.find('\n')));
    return location;
}

std::string SourceText::operand_name(Position position, std::string_view mnemonic, int operand) const {
    const auto call = find_call(position, mnemonic);
    if (!call || operand < 0) return {};
    std::vector<TokenRange> operands = tokens_.items(*arguments_of_call(tokens_, *call));
    if (tokens_[*call - 1] == "." || tokens_[*call - 1] == "->") {
        const size_t last = *call - 2;
        const size_t object = tokens_[last] == "]" ? tokens_.partner(last).value_or(last) - 1 : last;
        operands.insert(operands.begin(), {tokens_[object].is_identifier() ? object : last + 1, last + 1});
    }
    if (static_cast<size_t>(operand) >= operands.size()) return {};

    const TokenRange range = operands[static_cast<size_t>(operand)];
    std::string name = range.end == range.begin + 1 ? generator_name(range.begin) : "";
    if (!name.empty()) return name;
    for (const std::string& word : split(tokens_.text_of(range), " \t\n"))
        name += (name.empty() ? "" : " ") + word;
    return name.size() <= kLongestName ? name : "";
}

// From the `// pto: %name` comment above the variable's declaration.
std::string SourceText::generator_name(size_t use) const {
    if (!tokens_[use].is_identifier() || !is_generated_) return {};
    for (size_t at = use; at-- > 0;) {
        if (tokens_[at].text != tokens_[use].text || !declares(tokens_, at)) continue;
        std::string_view comment = tokens_.gap_before(statement_around(tokens_, at).begin);
        const size_t mark = comment.rfind(kMark);
        if (mark == std::string_view::npos) return {};
        comment.remove_prefix(mark + kMark.size());
        return without_generator_suffixes(comment.substr(0, comment.find_first_of(", \t\n")));
    }
    return {};
}

std::optional<SourceLine> SourceText::branch_around(Position position) const {
    size_t at = token_at(position);
    // Clang ascribes the test of a `do` loop to the end of its body.
    if (tokens_[at] == "}" && tokens_[tokens_.partner(at).value_or(0) - 1] == "do") ++at;
    bool may_be_keyword = true;
    for (; at < tokens_.size() && tokens_[at] != "{" && tokens_[at] != "}"; --at) {
        if (may_be_keyword && is_one_of(tokens_[at].text, {"if", "for", "while", "switch"}))
            return SourceLine{name_, tokens_[at].line};
        may_be_keyword = tokens_[at] == "(";
        if (tokens_[at] == ")" && at != token_at(position)) at = tokens_.partner(at).value_or(at);
    }
    return std::nullopt;
}

std::vector<SourceLine> SourceText::calls_near(Position position, const Names& names) const {
    const TokenRange statement = statement_around(tokens_, token_at(position));
    std::vector<SourceLine> lines;
    for (size_t at = statement.begin; at < statement.end; ++at) {
        const bool is_call =
            tokens_[at].is_identifier() && names.contains(tokens_[at].text) && arguments_of_call(tokens_, at);
        // In the head of a definition, a type comes before the name.
        if (is_call &&
            (!tokens_[at - 1].is_identifier() || at == statement.begin || tokens_[at - 1] == "return")) {
            lines.push_back({name_, tokens_[at].line});
        }
    }
    return lines;
}

std::vector<std::string_view> SourceText::macros_using(const Names& names) const {
    std::vector<std::string_view> macros;
    for (size_t hash = 0; hash < tokens_.size(); ++hash) {
        if (!tokens_[hash].starts_directive || tokens_[hash + 1] != "define") continue;
        for (size_t at = hash + 3, end = tokens_.end_of_directive(hash); at < end; ++at) {
            if (names.contains(tokens_[at].text)) macros.push_back(tokens_[hash + 2].text);
        }
    }
    return macros;
}

}  // namespace aicsim::sim
