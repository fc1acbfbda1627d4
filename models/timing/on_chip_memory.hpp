// The memories of a core, and the bus by which its units reach them and GM.
#pragma once

#include "models/timing/l1_banks.hpp"
#include "models/timing/transaction.hpp"

namespace aicsim::models {

// UB, L0A, L0B, L0C or a table. Each unit has ports of its own there, so none holds up another. Conflicts
// between the operands of one vector instruction are part of its price.
class OnChipMemory : public TargetModule {
public:
    using TargetModule::TargetModule;

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

    // One past the highest byte that was used.
    [[nodiscard]] uint64_t extent() const { return extent_; }

private:
    uint64_t extent_ = 0;
};

// Each half of L1 is a bank, in which MTE1's reads slow MTE2's writes.
class L1Memory : public OnChipMemory {
public:
    L1Memory(const sc_core::sc_module_name& name, uint64_t capacity, double slowing)
        : OnChipMemory(name), capacity_(capacity), slowing_(slowing) {}

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

private:
    uint64_t capacity_;
    double slowing_;
    L1Banks banks_;
};

// Routes by address.
class CoreBus : public TargetModule, public NoBackwardPath {
public:
    explicit CoreBus(const sc_core::sc_module_name& name);

    void connect(isa::Space space, TargetModule& memory);
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

private:
    tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 0> memories_{"memories"};
    std::array<int, isa::kSpaceCount> routes_{};
    int connections_ = 0;
};

}  // namespace aicsim::models
