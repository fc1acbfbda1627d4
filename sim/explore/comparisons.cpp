#include "sim/explore/comparisons.hpp"

#include "sim/launch/program.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

struct Recording {
    ComparisonLog* log = nullptr;
    uint64_t remaining = 0;
    const char* reason = nullptr;
} recording;

struct Frame {
    const Frame* caller;
    uint64_t return_address;
};

// The caller is part of the place, so that each use of a helper such as `min` stands alone.
[[gnu::noinline]] void record(const Frame* hook, uint64_t alternative, uint64_t difference) {
    if (current_turn.program == nullptr) return;
    current_turn.in_simulator = true;
    if (recording.remaining-- == 0) models::running_core::stop(recording.reason, site_of_caller(hook));
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    const uint64_t place = (hook->return_address * kOdd + hook->caller->return_address) * kOdd + alternative;
    recording.log->add(place, static_cast<int64_t>(difference));
    current_turn.in_simulator = false;
}

[[gnu::always_inline]] inline void compare(int64_t left, int64_t right, uint64_t alternative = 0) {
    if (recording.log == nullptr) return;
    record(static_cast<const Frame*>(__builtin_frame_address(0)), alternative,
           static_cast<uint64_t>(left) - right);
    // Keeps this a call, so that the hook's frame outlives it.
    asm volatile("");
}

}  // namespace

const Comparison* ComparisonLog::find(uint64_t place) const {
    const auto found = index_.find(place);
    return found != index_.end() ? &comparisons_[found->second] : nullptr;
}

void ComparisonLog::add(uint64_t place, int64_t difference) {
    const auto [entry, is_new] = index_.try_emplace(place, comparisons_.size());
    if (is_new) comparisons_.push_back({place});
    Comparison& comparison = comparisons_[entry->second];
    if (comparison.count < Comparison::kKept) comparison.differences[comparison.count] = difference;
    ++comparison.count;
}

ComparisonRecorder::ComparisonRecorder(ComparisonLog& log, uint64_t limit, const char* reason) {
    recording = {&log, limit, reason};
}

ComparisonRecorder::~ComparisonRecorder() {
    recording = {};
}

}  // namespace aicsim::sim

extern "C" {

#define AICSIM_COMPARE_HOOKS(bytes, Integer)                                   \
    void __sanitizer_cov_trace_cmp##bytes(Integer left, Integer right) {       \
        aicsim::sim::compare(left, right);                                     \
    }                                                                          \
    void __sanitizer_cov_trace_const_cmp##bytes(Integer left, Integer right) { \
        aicsim::sim::compare(left, right);                                     \
    }

AICSIM_COMPARE_HOOKS(1, uint8_t)
AICSIM_COMPARE_HOOKS(2, uint16_t)
AICSIM_COMPARE_HOOKS(4, int32_t)
AICSIM_COMPARE_HOOKS(8, int64_t)

// The table holds the number of cases, their width, then the cases.
void __sanitizer_cov_trace_switch(int64_t value, const int64_t* table) {
    for (int64_t i = 0; i < table[0]; ++i) aicsim::sim::compare(value, table[2 + i], i);
}

void __sanitizer_cov_trace_cmpf(float /*left*/, float /*right*/) {}
void __sanitizer_cov_trace_cmpd(double /*left*/, double /*right*/) {}
void __sanitizer_cov_trace_pc() {}

}  // extern "C"
