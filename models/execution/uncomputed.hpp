// For a launch without values: which instructions run all the same, and which bytes lack their value.
#pragma once

#include <memory>

#include "models/execution/observer.hpp"

namespace aicsim::models {

// What S gets for a float of UB that lacks its value. The caller must show that these steer nothing.
struct StandIns {
    float sign = 0;  // 1 or -1 for values that differ from each other
    uint64_t given = 0;
};

class Uncomputed {
public:
    Uncomputed();
    ~Uncomputed();

    // Scalar work, indices and small tiles are cheap, and are what control flow and addresses come from.
    static bool is_worth_computing(const isa::Instruction& instruction);
    // Those, and in a program any vector work whose operands have their values.
    [[nodiscard]] bool may_compute(const isa::Instruction& instruction) const;
    [[noreturn]] static void refuse(const isa::Instruction& instruction);

    void take_floats_from(StandIns* stand_ins) { stand_ins_ = stand_ins; }

    // From now on, a kernel that needs a missing value gets the bytes that are there.
    void make_up_values() { makes_up_values_ = true; }
    [[nodiscard]] bool makes_up_values() const { return makes_up_values_; }
    [[nodiscard]] isa::SiteId first_made_up() const { return first_made_up_; }
    // The instruction cannot do without a value that is missing. Refuses, unless values are made up.
    void miss(const isa::Instruction& instruction);

    // It errs towards yes: a strided write counts with its gaps.
    [[nodiscard]] bool feeds(const CoreView& core, const isa::Instruction& instruction) const;
    // Whether to compute the instruction. Refuses if the kernel would see a value that is missing.
    bool admit(const CoreView& core, const isa::Instruction& instruction);
    // For an instruction that is not worth computing.
    void skip(const CoreView& core, const isa::Instruction& instruction);
    void forget(const CoreView& core);

    // Rises whenever bytes get their value back. It is never zero.
    [[nodiscard]] uint64_t version() const { return version_; }

private:
    bool stand_in(const CoreView& core, const isa::Instruction& instruction);
    [[nodiscard]] bool may_derive_from_stand_in(const isa::Instruction& instruction) const;

    class Bytes;
    std::unique_ptr<Bytes> bytes_;
    uint64_t version_ = 1;
    StandIns* stand_ins_ = nullptr;
    bool makes_up_values_ = false;
    isa::SiteId first_made_up_ = 0;
};

}  // namespace aicsim::models
