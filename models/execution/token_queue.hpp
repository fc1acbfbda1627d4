// A first-in, first-out ring that grows. It costs nothing while empty, as most of a core's flags are, and
// allocates nothing once it has reached its size. Growing moves the tokens.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace aicsim::models {

template <class Token>
class TokenQueue {
public:
    TokenQueue() = default;
    TokenQueue(TokenQueue&&) noexcept = default;
    TokenQueue& operator=(TokenQueue&&) noexcept = default;

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] const Token& operator[](size_t i) const {
        return head_ + i < ring_.data() + ring_.size() ? head_[i] : *(head_ - (capacity_ - i));
    }
    [[nodiscard]] Token& front() { return *head_; }
    [[nodiscard]] const Token& front() const { return *head_; }

    // A token at the back, as `drop` left it, to be filled in.
    Token& extend() {
        if (size_ == capacity_) grow();
        ++size_;
        return pass(tail_);
    }
    void push(Token token) { extend() = std::move(token); }

    // The token lives on until its place is needed.
    void drop() {
        --size_;
        pass(head_);
    }
    Token pop() {
        Token token = std::move(front());
        drop();
        return token;
    }

    void clear() {
        while (!empty()) pop();
    }

private:
    Token& pass(Token*& place) {
        Token& token = *place++;
        if (place == ring_.data() + ring_.size()) place = ring_.data();
        return token;
    }

    [[gnu::noinline]] void grow() {
        std::rotate(ring_.data(), head_, ring_.data() + ring_.size());
        capacity_ = std::max(1U, 2 * capacity_);
        ring_.resize(capacity_);
        head_ = ring_.data();
        tail_ = head_ + size_;
    }

    Token* head_ = nullptr;
    Token* tail_ = nullptr;
    unsigned size_ = 0, capacity_ = 0;
    std::vector<Token> ring_;
};

}  // namespace aicsim::models
