// A first-in, first-out queue that costs nothing while empty, as most of a core's flags are.
#pragma once

#include <utility>
#include <vector>

namespace aicsim::models {

template <class Token>
class TokenQueue {
public:
    [[nodiscard]] bool empty() const { return next_ == tokens_.size(); }
    [[nodiscard]] size_t size() const { return tokens_.size() - next_; }
    [[nodiscard]] const Token& operator[](size_t i) const { return tokens_[next_ + i]; }

    void push(Token token) { tokens_.push_back(std::move(token)); }

    Token pop() {
        Token token = std::move(tokens_[next_++]);
        if (next_ * 2 >= tokens_.size()) {
            tokens_.erase(tokens_.begin(),
                          tokens_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_, 0)));
        }
        return token;
    }

private:
    std::vector<Token> tokens_;
    size_t next_ = 0;
};

}  // namespace aicsim::models
