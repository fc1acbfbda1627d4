// One chip: cores around an L2, behind which is GM.
#pragma once

#include "models/timing/core_module.hpp"
#include "models/timing/shared_memory.hpp"

namespace aicsim::models {

// Makes a module to stand for a device's GM, and binds the socket to it.
using GmFactory = std::function<std::unique_ptr<sc_core::sc_module>(InitiatorSocket& gm)>;

class DeviceModule : public sc_core::sc_module {
public:
    // With no factory, GM is the chip's HBM.
    DeviceModule(const sc_core::sc_module_name& name, Replay& replay, int number, const GmFactory& make_gm);

    // Cube cores first.
    [[nodiscard]] std::deque<CoreModule>& cores() { return cores_; }
    [[nodiscard]] const Traffic& traffic() const { return l2_.traffic(); }

private:
    void share_memories(size_t cluster, size_t cubes);

    L2Cache l2_;
    std::unique_ptr<sc_core::sc_module> gm_;
    std::deque<CoreModule> cores_;
};

}  // namespace aicsim::models
