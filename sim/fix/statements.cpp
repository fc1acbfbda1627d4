#include "sim/fix/statements.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

constexpr int kDeepestNesting = 200;

class StatementFinder {
public:
    StatementFinder(const Tokens& tokens, size_t target) : tokens_(tokens), target_(target) {}

    std::vector<Statement> find() {
        for (size_t at = target_; at-- > 0;) {
            if (tokens_[at].in_directive) continue;
            if (tokens_[at] == "}") {
                at = tokens_.partner(at).value_or(0);
            } else if (tokens_[at] == "{" && opens_function(at)) {
                parse_block(at, 0);
                break;
            }
        }
        return found_;
    }

private:
    [[nodiscard]] size_t next_code(size_t at) const {
        while (tokens_[at].in_directive) ++at;
        return at;
    }

    [[nodiscard]] size_t past_brackets(size_t open) const {
        return tokens_.partner(open).value_or(tokens_.size()) + 1;
    }

    [[nodiscard]] bool opens_function(size_t brace) const {
        size_t before = brace - 1;
        while (tokens_[before].in_directive) --before;
        if (tokens_[before] != ")")
            return !is_one_of(tokens_[before].text, {";", "{", "}", ":", "else", "do"});
        const size_t head = tokens_.partner(before).value_or(0) - 1;
        return !is_one_of(tokens_[head].text, {"if", "constexpr", "for", "while", "switch"});
    }

    size_t parse_block(size_t open, int depth) {
        const size_t end = past_brackets(open);
        if (target_ < open || target_ >= end) return end;
        for (size_t at = next_code(open + 1); at <= target_;)
            at = next_code(parse({{at}, open, true}, depth));
        return end;
    }

    // Each returns the end of what it parsed.
    size_t parse(Statement statement, int depth) {
        size_t& begin = statement.tokens.begin;
        if (depth > kDeepestNesting || begin >= tokens_.size()) return tokens_.size();
        if (tokens_[begin] == "{") return parse_block(begin, depth + 1);
        if (is_one_of(tokens_[begin].text, {"case", "default"})) return past(":", begin);

        statement.is_loop = is_one_of(tokens_[begin].text, {"for", "while", "do"});
        statement.is_compound = statement.is_loop || is_one_of(tokens_[begin].text, {"if", "switch"});
        statement.tokens.end = parse_rest(begin, depth + 1);
        if (begin <= target_ && target_ < statement.tokens.end) found_.push_back(statement);
        return statement.tokens.end;
    }

    size_t parse_rest(size_t begin, int depth) {
        const auto body = [&](size_t at) { return parse({{next_code(at)}, begin, false}, depth); };
        if (tokens_[begin] == "do") return past(";", body(begin + 1));
        if (!is_one_of(tokens_[begin].text, {"if", "for", "while", "switch"})) return past(";", begin);
        const size_t end = body(past_brackets(begin + (tokens_[begin + 1] == "constexpr" ? 2 : 1)));
        return tokens_[begin] == "if" && tokens_[next_code(end)] == "else" ? body(next_code(end) + 1) : end;
    }

    [[nodiscard]] size_t past(std::string_view terminator, size_t at) const {
        while (at < tokens_.size() && (tokens_[at].in_directive || tokens_[at] != terminator)) {
            at = is_one_of(tokens_[at].text, {"(", "{", "["}) && !tokens_[at].in_directive ? past_brackets(at)
                                                                                           : at + 1;
        }
        return at + 1;
    }

    const Tokens& tokens_;
    size_t target_;
    std::vector<Statement> found_;
};

}  // namespace

std::vector<Statement> statements_around(const Tokens& tokens, size_t token) {
    std::vector<Statement> found = StatementFinder(tokens, token).find();
    std::erase_if(found, [&](const Statement& statement) { return statement.tokens.end > tokens.size(); });
    return found;
}

Statement last_in_block(const Tokens& tokens, Statement statement) {
    while (statement.in_block) {
        const size_t next = statement.tokens.end;
        if (tokens[next].in_directive || is_one_of(tokens[next].text, {"}", "return", "break", "continue"}))
            break;
        const std::vector<Statement> around = statements_around(tokens, next);
        if (around.empty() || around.front().tokens.begin != next) break;
        statement = around.front();
    }
    return statement;
}

}  // namespace aicsim::sim
