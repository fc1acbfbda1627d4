#include "models/timing/shared_memory.hpp"

namespace aicsim::models {
namespace {

double cycles_for(const Chip& chip, double bytes, double gb_per_s) {
    return bytes * chip.clock_mhz / (gb_per_s * 1000);
}

}  // namespace

L2Cache::L2Cache(const sc_core::sc_module_name& name, const Chip& chip)
    : TargetModule(name), chip_(chip), directory_(chip.costs->memory) {
    gm.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

void L2Cache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    AccessDetails& details = *payload.get_extension<AccessDetails>();
    if (details.first_chunk_of != nullptr) details.lookup = directory_.look_up(*details.first_chunk_of);
    const Lookup& lookup = details.lookup;
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (lookup.hbm_bytes() > 0) {
        payload.set_command(lookup.missed_bytes > 0 ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND);
        payload.set_data_length(static_cast<unsigned>(real(lookup.hbm_bytes()) * details.share));
        gm->b_transport(payload, delay);
    }
    const double cycles =
        cycles_for(chip_, real(lookup.bytes), chip_.costs->memory.l2_gb_per_s) * details.share;
    hold_until(port_.serve(details.begin, cycles), details);
}

void Hbm::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    AccessDetails& details = *payload.get_extension<AccessDetails>();
    const Lookup& lookup = details.lookup;
    const Costs::Memory& costs = chip_.costs->memory;
    const double read = real(lookup.missed_bytes) + real(lookup.unaligned_bursts) * costs.unaligned_bytes;
    const double cycles = cycles_for(chip_, read, costs.hbm_gb_per_s) +
                          cycles_for(chip_, real(lookup.written_back_bytes), costs.hbm_write_gb_per_s) +
                          real(lookup.repeated_misses) * costs.same_address;
    hold_until(port_.serve(details.begin, cycles * details.share), details);
    if (lookup.misses > 0) details.latency = whole_cycles(costs.hbm_latency);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace aicsim::models
