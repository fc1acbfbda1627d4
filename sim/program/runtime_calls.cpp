// What an orchestration calls through its adapter.
#include <fmt/format.h>

#include <cstring>

#include "sim/launch/guest_call.hpp"
#include "sim/program/orchestration.hpp"

namespace {

using aicsim::isa::SiteId;
using aicsim::sim::Orchestration;

// Calls work(orchestration, site).
template <class Work>
[[gnu::always_inline]] inline void serve(Work work) {
    const void* frame = __builtin_frame_address(0);
    aicsim::sim::enter_simulator(frame,
                                 [&] { work(Orchestration::current(), aicsim::sim::site_of_caller(frame)); });
}

}  // namespace

extern "C" {

uint64_t aicsim_submit(aicsim::abi::Submission* submission) {
    uint64_t number = 0;
    serve([&](Orchestration& caller, SiteId site) {
        number = caller.runtime().submit(*submission, site);
        if (caller.runtime().kept_back) caller.halt();
    });
    return number;
}

void aicsim_begin_scope(bool is_manual) {
    serve([&](Orchestration& caller, SiteId site) { caller.runtime().begin_scope(is_manual, site); });
}

void aicsim_end_scope() {
    serve([](Orchestration& caller, SiteId site) { caller.runtime().end_scope(site); });
}

void aicsim_access_element(const aicsim::abi::TensorElement* element, uint64_t* value, bool writes) {
    serve([&](Orchestration& caller, SiteId site) {
        uint64_t address = 0;
        caller.wait_for(caller.runtime().access(*element, writes, site, address));
        void* place = reinterpret_cast<void*>(address);
        std::memcpy(writes ? place : value, writes ? value : place, element->tensor.element_bytes);
    });
}

int32_t aicsim_cluster_count() {
    return Orchestration::current().clusters();
}

void aicsim_log(const char* function, const char* text) {
    std::fprintf(stderr, "%s: %s\n", function, text);
}

void aicsim_give_up(int32_t code, const char* text) {
    serve([&](Orchestration& caller, SiteId site) {
        caller.stop(aicsim::models::StopCause::Fatal,
                    code != 0 ? fmt::format("the orchestration fails with code -{}: {}", code, text)
                              : fmt::format("the orchestration fails: {}", text),
                    site);
    });
}

}  // extern "C"

// simpler links this with each orchestration. Here the orchestration takes no time, so the clock counts its
// readings.
uint64_t get_sys_cnt_aicpu() {
    constexpr uint64_t kTicksPerReading = 1000;
    static uint64_t ticks = 0;
    return ticks += kTicksPerReading;
}
