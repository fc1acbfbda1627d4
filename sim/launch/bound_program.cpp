#include "sim/launch/bound_program.hpp"

#include "sim/source/site_table.hpp"

namespace aicsim::sim {

void BoundProgram::before_gm_access(const models::Buffer& buffer, const PointerAccess& access) {
    const std::optional<size_t> slot = binding_.slot_of(buffer);
    if (!slot || binding_.header(*slot) != nullptr || binding_.is_context(*slot)) return;
    if (binding_.signature().slots[*slot].kind == Slot::Kind::PeerContext) {
        models::running_core::stop(StopCause::NeedsPeer,
                                   "needs a peer device: it reads a communication context; give --ranks",
                                   site_of_caller(access.frame));
    }
    if (access.kind != isa::Access::Kind::Write)
        binding_.consult_bytes(*slot, buffer, access.address, access.bytes);
}

}  // namespace aicsim::sim
