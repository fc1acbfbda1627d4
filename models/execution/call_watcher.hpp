// Looks at the values of chosen calls, with no effect on order or time.
#pragma once

#include "models/execution/observer.hpp"

namespace aicsim::models {

class CallWatcher {
public:
    enum class Wish : uint8_t { Ignore, Watch, Drop };

    virtual ~CallWatcher() = default;

    virtual Wish on_call(const CoreView& core, std::string_view mnemonic, isa::SiteId site) = 0;
    // For each instruction of a watched call, before it is issued. It may wrap `execute`.
    virtual void on_instruction(const CoreView& /*core*/, std::span<const abi::Operand> /*operands*/,
                                isa::Instruction& /*instruction*/) {}
};

}  // namespace aicsim::models
