// C++ text as tokens, without preprocessing. Any bytes are accepted.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace aicsim::sim {

struct Token {
    enum class Kind : uint8_t { None, Identifier, Number, Literal, Punctuation };

    std::string_view text;
    Kind kind = Kind::None;
    bool in_directive = false;
    bool starts_directive = false;  // the # itself
    int line = 0;
    int column = 0;  // in bytes from 1

    [[nodiscard]] bool is_identifier() const { return kind == Kind::Identifier; }
    bool operator==(std::string_view other) const { return text == other; }
};

// Half open, in tokens.
struct TokenRange {
    size_t begin = 0, end = 0;
};

// Punctuation is one character a token, but for :: -> ## && || == != and <<<. The text must outlive this.
class Tokens {
public:
    explicit Tokens(std::string_view text);

    [[nodiscard]] size_t size() const { return tokens_.size(); }
    [[nodiscard]] auto begin() const { return tokens_.begin(); }
    [[nodiscard]] auto end() const { return tokens_.end(); }
    // An empty token beyond either end, so that looking around needs no check.
    const Token& operator[](size_t index) const { return index < size() ? tokens_[index] : kNone; }

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] size_t offset_of(size_t index) const;
    [[nodiscard]] size_t end_offset_of(size_t index) const {
        return offset_of(index) + (*this)[index].text.size();
    }
    [[nodiscard]] std::string_view text_of(TokenRange range) const;
    // The spaces and comments between a token and the one before it.
    [[nodiscard]] std::string_view gap_before(size_t index) const;

    [[nodiscard]] size_t end_of_directive(size_t hash) const;
    // The other bracket of a pair, from either one. Angles count as brackets if they can be a template's.
    [[nodiscard]] std::optional<size_t> partner(size_t bracket) const;
    // What the commas separate between a bracket and its partner.
    [[nodiscard]] std::vector<TokenRange> items(size_t open) const;

private:
    [[nodiscard]] std::optional<size_t> partner_angle(size_t angle) const;
    void pair_brackets();

    static const Token kNone;

    std::string_view text_;
    std::vector<Token> tokens_;
    std::vector<uint32_t> partners_;  // a token's own index if it has none
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace aicsim::sim
