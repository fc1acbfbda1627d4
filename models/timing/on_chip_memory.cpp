#include "models/timing/on_chip_memory.hpp"

namespace aicsim::models {

void OnChipMemory::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    extent_ = std::max(extent_, payload.get_extension<AccessDetails>()->extent);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void L1Memory::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    OnChipMemory::b_transport(payload, delay);
    AccessDetails& details = *payload.get_extension<AccessDetails>();
    // An access that reaches into both banks counts for the one that has its middle.
    const uint64_t begin = payload.get_address() - bus_address(isa::Space::L1, 0);
    L1Bank& bank = banks_[2 * begin + payload.get_data_length() > capacity_ ? 1 : 0];
    if (details.pipe == isa::Pipe::Mte1) {
        bank.add_read(static_cast<uint64_t>(details.begin),
                      static_cast<uint64_t>(details.begin + details.cycles),
                      sc_core::sc_time_stamp().value());
    } else if (details.pipe == isa::Pipe::Mte2 && details.lookup.bytes > 0) {
        hold_until(details.begin + bank.write_cycles(details.begin, details.cycles, slowing_), details);
    }
}

CoreBus::CoreBus(const sc_core::sc_module_name& name) : TargetModule(name) {
    memories_.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
    routes_.fill(-1);
}

void CoreBus::connect(isa::Space space, TargetModule& memory) {
    routes_[isa::index_of(space)] = connections_++;
    memories_.bind(memory.target);
}

void CoreBus::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const int route = routes_[isa::index_of(space_at(payload.get_address()))];
    if (route < 0) return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    memories_[route]->b_transport(payload, delay);
}

}  // namespace aicsim::models
