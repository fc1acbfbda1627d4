// How a store combines with what GM already holds.
#pragma once

#include "isa/call.hpp"
#include "isa/numbers/arithmetic.hpp"
#include "isa/transfer/runs.hpp"

namespace aicsim::isa {

struct Atomic {
    std::optional<BinaryOp> operation;  // none for a plain store
    Type type = Type::F32;

    [[nodiscard]] Access::Kind access_kind() const {
        return operation ? Access::Kind::Atomic : Access::Kind::Write;
    }
    void store(const Runs& runs, std::byte* to, const std::byte* from) const;
};

// The mode for a store of `type` to GM: the core's register, unless the call has an atomic AtomicType, which
// also leaves the register cleared.
Atomic take_atomic_mode(const Call& call, Type type);

}  // namespace aicsim::isa
