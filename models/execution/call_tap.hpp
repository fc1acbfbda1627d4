// Sees a kernel's calls before they become instructions.
#pragma once

#include <span>

#include "isa/call.hpp"
#include "isa/registry.hpp"

namespace aicsim::models {

class CallTap {
public:
    // In a dry run only the scalar code runs. Instructions do nothing and return zero.
    explicit CallTap(bool dry) : is_dry(dry) {}
    virtual ~CallTap() = default;

    virtual void on_call(const isa::CoreInfo& core, const isa::Lowering& lowering,
                         std::span<const abi::Operand> operands) = 0;
    // Through a plain pointer.
    virtual void on_access(const isa::CoreInfo& core, uint64_t address) = 0;

    const bool is_dry;
};

}  // namespace aicsim::models
