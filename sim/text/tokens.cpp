#include "sim/text/tokens.hpp"

#include <algorithm>
#include <string>

namespace aicsim::sim {
namespace {

// Bounds the search for a template's closing angle, which keeps a file full of comparisons linear.
constexpr size_t kLongestTemplateArguments = 1000;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
public:
    explicit Lexer(std::string_view text) : text_(text) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        tokens.reserve(text_.size() / 6);
        while (skip_blanks()) {
            Token token{.line = line_, .column = static_cast<int>(at_ - line_start_) + 1};
            token.starts_directive = first_on_line_ && peek() == '#';
            in_directive_ = in_directive_ || token.starts_directive;
            token.in_directive = in_directive_;
            first_on_line_ = false;
            const size_t start = at_;
            token.kind = read_token();
            token.text = text_.substr(start, at_ - start);
            tokens.push_back(token);
        }
        return tokens;
    }

private:
    [[nodiscard]] char peek(size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[nodiscard]] bool more() const { return at_ < text_.size(); }

    void advance() {
        if (more() && text_[at_++] == '\n') {
            ++line_;
            line_start_ = at_;
        }
    }

    void advance_past(std::string_view end) {
        const size_t found = text_.find(end, at_);
        const size_t stop = found == std::string_view::npos ? text_.size() : found + end.size();
        while (at_ < stop) advance();
    }

    bool skip_splice() {
        if (peek() != '\\') return false;
        size_t ahead = 1;
        while (peek(ahead) == ' ' || peek(ahead) == '\t') ++ahead;
        if (peek(ahead) != '\n') return false;
        advance_past("\n");
        return true;
    }

    bool skip_blanks() {
        while (more()) {
            if (peek() == '\n') {
                first_on_line_ = true;
                in_directive_ = false;
                advance();
            } else if (static_cast<unsigned char>(peek()) <= ' ') {
                ++at_;
            } else if (peek() == '/' && peek(1) == '/') {
                while (more() && peek() != '\n') {
                    if (!skip_splice()) ++at_;
                }
            } else if (peek() == '/' && peek(1) == '*') {
                at_ += 2;
                advance_past("*/");
            } else if (!skip_splice()) {
                return true;
            }
        }
        return false;
    }

    Token::Kind read_token() {
        if (is_digit(peek())) return read_number();
        if (peek() == '"' || peek() == '\'') return read_quoted();
        if (is_word(peek())) return read_word();
        for (const std::string_view joined : {"<<<", "::", "->", "##", "&&", "||", "==", "!="}) {
            if (joined[0] == peek() && text_.substr(at_).starts_with(joined)) {
                at_ += joined.size();
                return Token::Kind::Punctuation;
            }
        }
        ++at_;
        return Token::Kind::Punctuation;
    }

    Token::Kind read_number() {
        while (is_word(peek()) || peek() == '.' || (peek() == '\'' && is_word(peek(1)))) ++at_;
        return Token::Kind::Number;
    }

    // An unclosed quote ends with its line, as an apostrophe in an #error does.
    Token::Kind read_quoted() {
        const char quote = text_[at_++];
        while (more() && peek() != quote && peek() != '\n') {
            if (peek() == '\\') advance();
            advance();
        }
        if (peek() == quote) ++at_;
        return Token::Kind::Literal;
    }

    Token::Kind read_word() {
        const size_t start = at_;
        while (is_word(peek())) ++at_;
        if (peek() != '"' || !is_one_of(text_.substr(start, at_ - start), {"R", "u8R", "uR", "UR", "LR"})) {
            return Token::Kind::Identifier;
        }
        const std::string_view rest = text_.substr(at_ + 1, 17);
        advance_past(")" + std::string(rest.substr(0, rest.find('('))) + '"');
        return Token::Kind::Literal;
    }

    std::string_view text_;
    size_t at_ = 0, line_start_ = 0;
    int line_ = 1;
    bool first_on_line_ = true, in_directive_ = false;
};

bool opens(const Token& token) {
    return token == "(" || token == "[" || token == "{";
}

bool closes(const Token& token) {
    return token == ")" || token == "]" || token == "}";
}

char closer_of(const Token& open) {
    return open == "(" ? ')' : open == "[" ? ']' : '}';
}

}  // namespace

const Token Tokens::kNone;

Tokens::Tokens(std::string_view text) : text_(text), tokens_(Lexer(text).run()) {
    pair_brackets();
}

// Each kind of bracket is paired apart, and a directive apart from the code around it, so that what #if or a
// macro leaves unbalanced spoils little.
void Tokens::pair_brackets() {
    partners_.resize(size());
    std::vector<uint32_t> open[2][3];
    for (uint32_t i = 0; i < size(); ++i) {
        partners_[i] = i;
        const Token& token = tokens_[i];
        if (token.starts_directive) std::ranges::for_each(open[1], [](auto& stack) { stack.clear(); });
        if (!opens(token) && !closes(token)) continue;
        const size_t kind = std::string_view(")]}").find(opens(token) ? closer_of(token) : token.text[0]);
        std::vector<uint32_t>& stack = open[token.in_directive ? 1 : 0][kind];
        if (opens(token)) {
            stack.push_back(i);
        } else if (!stack.empty()) {
            std::swap(partners_[i], partners_[stack.back()]);
            stack.pop_back();
        }
    }
}

size_t Tokens::offset_of(size_t index) const {
    return index < size() ? static_cast<size_t>(tokens_[index].text.data() - text_.data()) : text_.size();
}

std::string_view Tokens::text_of(TokenRange range) const {
    if (range.begin >= range.end) return {};
    return text_.substr(offset_of(range.begin), end_offset_of(range.end - 1) - offset_of(range.begin));
}

std::string_view Tokens::gap_before(size_t index) const {
    const size_t start = index == 0 ? 0 : end_offset_of(index - 1);
    return text_.substr(start, offset_of(index) - start);
}

size_t Tokens::end_of_directive(size_t hash) const {
    size_t end = hash + 1;
    while ((*this)[end].in_directive && !(*this)[end].starts_directive) ++end;
    return end;
}

std::optional<size_t> Tokens::partner(size_t bracket) const {
    if ((*this)[bracket] == "<" || (*this)[bracket] == ">") return partner_angle(bracket);
    if (bracket >= size() || partners_[bracket] == bracket) return std::nullopt;
    return partners_[bracket];
}

std::optional<size_t> Tokens::partner_angle(size_t angle) const {
    const bool forward = tokens_[angle] == "<";
    int depth = 0;
    size_t at = angle;
    for (size_t steps = 0; at < size() && steps < kLongestTemplateArguments; ++steps, forward ? ++at : --at) {
        const Token& token = tokens_[at];
        if (token == ";" || (forward ? closes(token) : opens(token))) break;
        const bool shifts = token == "<" && ((*this)[at + 1] == "<" || (*this)[at - 1] == "<");
        if ((token == "<" && !shifts) || token == ">") {
            depth += token.text == tokens_[angle].text ? 1 : -1;
            if (depth == 0) return at;
        }
        if (depth == 0) break;
        at = partners_[at];
    }
    return std::nullopt;
}

std::vector<TokenRange> Tokens::items(size_t open) const {
    const size_t close = partner(open).value_or(open);
    std::vector<TokenRange> found;
    size_t begin = open + 1;
    for (size_t at = begin; at < close; ++at) {
        if (tokens_[at] == ",") {
            found.push_back({begin, at});
            begin = at + 1;
        } else if (opens(tokens_[at]) || (tokens_[at] == "<" && tokens_[at - 1].is_identifier())) {
            at = partner(at).value_or(at);
        }
    }
    if (begin < close) found.push_back({begin, close});
    return found;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

}  // namespace aicsim::sim
