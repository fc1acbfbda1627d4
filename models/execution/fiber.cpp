#include "models/execution/fiber.hpp"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <vector>

#include "models/execution/sanitizers.hpp"

namespace aicsim::models {
namespace {

namespace context = boost::context;

constexpr size_t kStackBytes = size_t{8} << 20;

struct BorrowedStack {
    context::stack_context stack;
    [[nodiscard]] context::stack_context allocate() const { return stack; }
    void deallocate(context::stack_context& /*stack*/) const {}
};

// Stacks are used again, since exploration starts thousands of short launches. Each is as good as new.
class StackPool {
public:
    context::stack_context take() {
        if (spare_.empty()) return allocator_.allocate();
        const context::stack_context stack = spare_.back();
        spare_.pop_back();
        return stack;
    }

    void give_back(context::stack_context stack) {
        if (spare_.size() == kMostSpare) return allocator_.deallocate(stack);
        std::byte* warm = static_cast<std::byte*>(stack.sp) - kWarmBytes;
        std::memset(warm, 0, kWarmBytes);
        madvise(warm + kWarmBytes - kStackBytes, kStackBytes - kWarmBytes, MADV_DONTNEED);
        spare_.push_back(stack);
    }

private:
    static constexpr size_t kMostSpare = 256;
    static constexpr size_t kWarmBytes = 64 << 10;

    context::protected_fixedsize_stack allocator_{kStackBytes};
    std::vector<context::stack_context> spare_;
};

// Never destroyed, as a host program may launch while it exits.
StackPool& stack_pool() {
    static auto* pool = new StackPool;
    return *pool;
}

}  // namespace

struct Fiber::Contexts {
    Contexts() : kernel() {}
    ~Contexts() {
        kernel_bounds.abandon();
        stack_pool().give_back(stack);
    }

    context::stack_context stack = stack_pool().take();
    StackBounds kernel_bounds{static_cast<std::byte*>(stack.sp) - stack.size, stack.size};
    StackBounds scheduler_bounds;
    context::fiber scheduler;
    // In a union so that its destructor, which would unwind, never runs.
    union {
        context::fiber kernel;
    };
};

Fiber::Fiber(std::function<void()> body) : contexts_(std::make_unique<Contexts>()) {
    contexts_->kernel = context::fiber(std::allocator_arg, BorrowedStack{contexts_->stack},
                                       [this, body = std::move(body)](context::fiber&& scheduler) {
                                           contexts_->scheduler_bounds.end_switch_from();
                                           contexts_->scheduler = std::move(scheduler);
                                           body();
                                           finished_ = true;
                                           contexts_->scheduler_bounds.begin_switch_to();
                                           return std::move(contexts_->scheduler);
                                       });
}

Fiber::~Fiber() = default;

void Fiber::resume() {
    contexts_->kernel_bounds.begin_switch_to();
    contexts_->kernel = std::move(contexts_->kernel).resume();
    contexts_->kernel_bounds.end_switch_from();
}

[[gnu::noinline]] void Fiber::suspend() {
    contexts_->scheduler_bounds.begin_switch_to();
    contexts_->scheduler = std::move(contexts_->scheduler).resume();
    contexts_->scheduler_bounds.end_switch_from();
}

}  // namespace aicsim::models
