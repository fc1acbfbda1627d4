// The control registers of one core. A write takes effect for every instruction issued after it, so a
// lowering reads them as it runs: `call.core().peek<Registers>()`.
#pragma once

#include <cstdint>
#include <optional>

#include "isa/call.hpp"

namespace aicsim::isa {

enum class AtomicOp : uint8_t { Add, Max, Min };

struct Registers {
    static constexpr int kCountModeBit = 56;
    static constexpr int kWrapBit = 59;  // conversions to integers do not saturate

    // In normal mode one bit for each element of a repeat; in count mode `mask_low` is the number of
    // elements.
    uint64_t mask_high = ~uint64_t{0};
    uint64_t mask_low = ~uint64_t{0};
    uint64_t ctrl = 0;
    // Stores to GM combine with what is there while a type is set.
    std::optional<Type> atomic_type;
    AtomicOp atomic_op = AtomicOp::Add;

    [[nodiscard]] bool ctrl_bit(int bit) const { return (ctrl >> bit & 1U) != 0; }
    void set_ctrl_bit(int bit, bool value) {
        ctrl = (ctrl & ~(uint64_t{1} << bit)) | static_cast<uint64_t>(value) << bit;
    }
    [[nodiscard]] bool counts_elements() const { return ctrl_bit(kCountModeBit); }
    bool operator==(const Registers&) const = default;
};

// The calls that last changed the mask, and that last switched each mode on.
struct ModeSetters {
    struct Setter {
        SiteId site = 0;
        std::string_view mnemonic;
        bool is_inherited = false;  // from an earlier task
    };

    Setter mask, count_mode, atomic_mode;

    [[nodiscard]] ModeSetters inherited() const {
        ModeSetters left = *this;
        for (Setter* setter : {&left.mask, &left.count_mode, &left.atomic_mode}) setter->is_inherited = true;
        return left;
    }
};

// Calls that are kept for replay stay so, unless something changes.
void update_registers(const Call& call, const Registers& changed);

}  // namespace aicsim::isa
