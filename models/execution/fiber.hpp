// A stack of its own for one core's scalar code.
#pragma once

#include <functional>
#include <memory>

namespace aicsim::models {

// Destroying a suspended fiber drops its stack without unwinding it: the kernel may be blocked inside a
// destructor.
class Fiber {
public:
    explicit Fiber(std::function<void()> body);
    ~Fiber();
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;

    // Runs the body until it suspends or returns.
    void resume();
    void suspend();
    [[nodiscard]] bool finished() const { return finished_; }

private:
    struct Contexts;
    std::unique_ptr<Contexts> contexts_;
    bool finished_ = false;
};

}  // namespace aicsim::models
