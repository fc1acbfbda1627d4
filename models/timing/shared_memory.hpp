// L2 and GM, whose bandwidth all cores of a device share.
#pragma once

#include "models/chip.hpp"
#include "models/timing/l2_directory.hpp"

namespace aicsim::models {

// It keeps its lines from task to task. Only misses and write-backs go on to `gm`.
class L2Cache : public TargetModule, public NoBackwardPath {
public:
    L2Cache(const sc_core::sc_module_name& name, const Chip& chip);

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    [[nodiscard]] const Traffic& traffic() const { return directory_.traffic(); }

    InitiatorSocket gm{"gm"};

private:
    const Chip& chip_;
    L2Directory directory_;
    SharedPort port_;
};

// GM's HBM.
class Hbm : public TargetModule {
public:
    Hbm(const sc_core::sc_module_name& name, const Chip& chip) : TargetModule(name), chip_(chip) {}

    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;

private:
    const Chip& chip_;
    SharedPort port_;
};

// Signed numbers convert in one instruction.
inline double real(uint64_t count) {
    return static_cast<double>(static_cast<int64_t>(count));
}

}  // namespace aicsim::models
