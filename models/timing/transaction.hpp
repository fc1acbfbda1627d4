// What travels through the TLM-2.0 sockets between units and memories.
//
// Transport is blocking and loosely timed: a target says how long the access takes, and never waits. One tick
// is one cycle. A payload has no data, since the executor has computed the values.
#pragma once

#include <tlm>

#include "models/timing/job.hpp"

namespace aicsim::models {

// An on-chip address holds its memory above the host's addresses, which are GM's.
inline constexpr unsigned kSpaceShift = 60;

constexpr uint64_t bus_address(isa::Space space, uint64_t address) {
    return space == isa::Space::Gm ? address : (isa::index_of(space) + 1) << kSpaceShift | address;
}
constexpr isa::Space space_at(uint64_t bus_address) {
    const uint64_t code = bus_address >> kSpaceShift;
    return code == 0 ? isa::Space::Gm : static_cast<isa::Space>(code - 1);
}

// What L2 finds for a whole transfer, as its first chunk arrives.
struct Lookup {
    uint64_t lines = 0;  // that are read
    uint64_t bytes = 0;
    uint64_t bursts = 0, unaligned_bursts = 0;  // the latter only where they miss
    uint64_t partial_bursts = 0;                // after the first
    uint64_t misses = 0, missed_bytes = 0, repeated_misses = 0;
    uint64_t written_back_bytes = 0;

    [[nodiscard]] uint64_t hbm_bytes() const { return missed_bytes + written_back_bytes; }
};

// Our own memories answer in it, in fractions of a cycle. Another may ignore it and add to `delay`, as is
// usual.
struct AccessDetails : tlm::tlm_extension<AccessDetails> {
    [[nodiscard]] tlm::tlm_extension_base* clone() const override { return new AccessDetails(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override {
        *this = static_cast<const AccessDetails&>(other);
    }

    isa::Pipe pipe = isa::Pipe::S;
    // Units run ahead of the clock, and ports are shared in fractions of a cycle. `delay` counts from
    // `begin`.
    double begin = 0, end = 0;

    // On chip.
    double cycles = 0;  // that the unit needs, if nothing holds it up
    uint64_t extent = 0;

    // In GM.
    const GmTransfer* first_chunk_of = nullptr;
    Lookup lookup;
    double share = 1;      // of the transfer that this chunk is
    uint32_t latency = 0;  // that the transfer's completion lags behind its last chunk
};

using InitiatorSocket = tlm::tlm_initiator_socket<>;
// Any number of initiators may bind to it.
using TargetSocket =
    tlm::tlm_target_socket<32, tlm::tlm_base_protocol_types, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

// A module with a target socket, of which only blocking transport is used.
class TargetModule : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
public:
    explicit TargetModule(const sc_core::sc_module_name& name) : sc_module(name) { target.bind(*this); }

    TargetSocket target{"target"};

protected:
    // Tells the initiator that the access lasts at least until then.
    static void hold_until(double end, AccessDetails& details) { details.end = std::max(details.end, end); }

private:
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& delay) final {
        b_transport(payload, delay);
        return tlm::TLM_COMPLETED;
    }
    bool get_direct_mem_ptr(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& /*access*/) final {
        return false;
    }
    unsigned transport_dbg(tlm::tlm_generic_payload& /*payload*/) final { return 0; }
};

// The backward path of an initiator, which blocking transport never takes.
class NoBackwardPath : public tlm::tlm_bw_transport_if<> {
    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& /*phase*/,
                                       sc_core::sc_time& /*delay*/) final {
        throw std::logic_error("a memory answered a blocking transport on the backward path");
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) final {}
};

// Serves one chunk at a time, first come first served.
class SharedPort {
public:
    double serve(double arrival, double cycles) {
        if (cycles == 0) return arrival;
        free_ = std::max(free_, arrival) + cycles;
        return free_;
    }

private:
    double free_ = 0;
};

}  // namespace aicsim::models
