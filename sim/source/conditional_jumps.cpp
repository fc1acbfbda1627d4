// Unoptimised code is laid out block after block, and each begins with its call of the hook. So a block's
// last instructions stand right before the next such call, and nothing else has to be decoded.
#include "sim/source/conditional_jumps.hpp"

#include <cstring>

#include "sim/compile/object_file.hpp"
#include "sim/source/loaded_kernel.hpp"

namespace aicsim::sim {
namespace {

class MachineCode {
public:
    explicit MachineCode(std::string_view code) : code_(code) {}

    // Offsets are from the start of the function.
    [[nodiscard]] std::optional<int64_t> jump_ending(int64_t block) const {
        const std::optional<int64_t> hook = callee(block - kCallBytes);
        for (int64_t next = block; hook && next + kCallBytes <= std::ssize(code_); next += kAlignment) {
            if (callee(next) == hook) return conditional_jump_before(next, block);
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] int32_t word(int64_t at) const {
        int32_t value = 0;
        std::memcpy(&value, &code_[at], sizeof value);
        return value;
    }

#if defined(__x86_64__)
    static constexpr int64_t kCallBytes = 5, kAlignment = 1;

    [[nodiscard]] unsigned byte(int64_t at) const {
        return static_cast<unsigned char>(code_[at]);
    }
    [[nodiscard]] bool holds(int64_t target) const {
        return target > 0 && target < std::ssize(code_);
    }

    [[nodiscard]] std::optional<int64_t> callee(int64_t at) const {
        return at >= 0 && byte(at) == 0xe8 ? std::optional(at + kCallBytes + word(at + 1)) : std::nullopt;
    }

    [[nodiscard]] bool is_conditional_jump_to(int64_t end, int64_t begin) const {
        if (end - 6 >= begin && byte(end - 6) == 0x0f && byte(end - 5) >> 4U == 0x8)
            return holds(end + word(end - 4));
        return end - 2 >= begin && byte(end - 2) >> 4U == 0x7 &&
               holds(end + static_cast<int8_t>(byte(end - 1)));
    }

    // A plain jump to the other branch may follow it.
    [[nodiscard]] std::optional<int64_t> conditional_jump_before(int64_t end, int64_t begin) const {
        if (end - 5 >= begin && byte(end - 5) == 0xe9 && holds(end + word(end - 4))) {
            end -= 5;
        } else if (end - 2 >= begin && byte(end - 2) == 0xeb && !is_conditional_jump_to(end, begin)) {
            end -= 2;
        }
        return is_conditional_jump_to(end, begin) ? std::optional(end - 1) : std::nullopt;
    }
#elif defined(__aarch64__)
    static constexpr int64_t kCallBytes = 4, kAlignment = 4;

    [[nodiscard]] uint32_t top_bits(int64_t at, unsigned count) const {
        return static_cast<uint32_t>(word(at)) >> (32 - count);
    }

    [[nodiscard]] std::optional<int64_t> callee(int64_t at) const {
        return at >= 0 && top_bits(at, 6) == 0b100101 ? std::optional(at + (word(at) << 6 >> 4))
                                                      : std::nullopt;
    }

    // b.cond, cbz and tbz, which a plain jump to the other branch may follow.
    [[nodiscard]] std::optional<int64_t> conditional_jump_before(int64_t end, int64_t begin) const {
        if (end > begin && top_bits(end - 4, 6) == 0b000101) end -= 4;
        const bool is_conditional =
            end > begin && (top_bits(end - 4, 8) == 0x54 || (top_bits(end - 4, 6) & 0b11111U) == 0b01101);
        return is_conditional ? std::optional(end - 1) : std::nullopt;
    }
#else
#error "aicsim runs on x86-64 and aarch64"
#endif

    std::string_view code_;
};

}  // namespace

std::optional<uintptr_t> conditional_jump_of(uintptr_t block) {
    const LoadedKernel* kernel = kernel_at(block);
    const Function* function = kernel != nullptr ? kernel->file->function_at(block - kernel->base) : nullptr;
    if (function == nullptr) return std::nullopt;
    const uintptr_t start = kernel->base + function->begin;
    const auto offset = MachineCode(function->code).jump_ending(static_cast<int64_t>(block - start));
    return offset ? std::optional(start + *offset) : std::nullopt;
}

}  // namespace aicsim::sim
