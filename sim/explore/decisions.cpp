#include "sim/explore/decisions.hpp"

#include <algorithm>
#include <utility>

#include "sim/launch/program.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

struct FrameLink {
    const FrameLink* caller;
    uintptr_t return_address;
};

// Where a running function has got to.
struct Activation {
    uint32_t recording = 0;
    uintptr_t called_from = 0;
    uintptr_t first_block = 0;
    uintptr_t block = 0;
    BlockKey key = 0;
};

// What the process knows of a comparison or an edge.
struct KnownPoint {
    PointId id = 0;
    uint32_t recording = 0;  // in which `index` holds
    uint32_t index = 0;      // in the log
};

// Every basic block costs a look-up or two, so these are open tables, at most half full. Zero is no key.
template <class Value>
class OpenTable {
public:
    // The reference lasts until the next call.
    Value& operator[](uint64_t key) {
        Slot* slot = &slot_for(key);
        if (slot->key == key) return slot->value;
        if (2 * ++size_ > slots_.size()) {
            for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
                if (old.key != 0) slot_for(old.key) = old;
            }
            slot = &slot_for(key);
        }
        slot->key = key;
        return slot->value;
    }
    [[nodiscard]] size_t size() const { return size_; }

private:
    struct Slot {
        uint64_t key = 0;
        Value value;
    };

    Slot& slot_for(uint64_t key) {
        for (size_t at = key;; ++at) {
            Slot& slot = slots_[at & (slots_.size() - 1)];
            if (slot.key == key || slot.key == 0) return slot;
        }
    }

    std::vector<Slot> slots_ = std::vector<Slot>(256);
    size_t size_ = 0;
};

struct Recording {
    DecisionLog* log = nullptr;
    uint32_t number = 0;
    uint64_t limit = 0;
    const char* reason = nullptr;
} recording;

OpenTable<Activation> activations;
OpenTable<KnownPoint> known_points;

uint64_t mixed(uint64_t hash, uint64_t word) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    hash = (hash ^ word) * kOdd;
    return hash ^ hash >> 32U;
}

uint64_t key_of_caller(const FrameLink* hook) {
    return mixed(mixed(current_turn.block > 0 ? 1 : 2, hook->return_address), hook->caller->return_address);
}

Activation& activation_of(const FrameLink* frame) {
    return activations[mixed(0, reinterpret_cast<uintptr_t>(frame))];
}

template <class Record>
Record& record_for(uint64_t key, std::vector<Record>& records) {
    KnownPoint& point = known_points[key];
    if (point.recording == 0) point.id = static_cast<PointId>(known_points.size() - 1);
    if (point.recording != recording.number) {
        point.recording = recording.number;
        point.index = static_cast<uint32_t>(records.size());
        records.push_back({.id = point.id});
    }
    return records[point.index];
}

// False for code that runs outside a launch.
bool begin_event(const FrameLink* hook) {
    if (current_turn.program == nullptr) return false;
    if (++recording.log->events <= recording.limit) return true;
    current_turn.in_simulator = true;
    models::running_core::stop(models::StopCause::PastBudget, recording.reason, site_of_caller(hook));
}

[[gnu::noinline, gnu::flatten]] void record_block(const FrameLink* hook) {
    if (!begin_event(hook)) return;
    Activation& now = activation_of(hook->caller);
    const BlockKey key = key_of_caller(hook);
    // Nothing jumps back to a function's first block, so to be there again is to be called again.
    if (now.recording != recording.number || now.called_from != hook->caller->return_address ||
        now.first_block == hook->return_address) {
        now = {recording.number, hook->caller->return_address, hook->return_address};
    } else {
        Edge& edge = record_for(mixed(now.key * 3, key), recording.log->edges);
        edge = {edge.id, now.key, now.block, hook->return_address, edge.count + 1};
    }
    now.block = hook->return_address;
    now.key = key;
}

[[gnu::noinline, gnu::flatten]] void record_comparison(const FrameLink* hook, Operands operands, int bits,
                                                       int label) {
    if (!begin_event(hook)) return;
    Comparison& comparison = record_for(key_of_caller(hook) + label, recording.log->comparisons);
    if (comparison.count == 0)
        comparison = {comparison.id, activation_of(hook->caller).key, hook->return_address, bits, label};
    if (comparison.count < Comparison::kKept) comparison.first[comparison.count] = operands;
    comparison.signs |= bit_of(operands.sign());
    ++comparison.count;
}

[[gnu::always_inline]] inline void on_comparison(Operands operands, int bits, int label = -1) {
    if (recording.log == nullptr) return;
    record_comparison(static_cast<const FrameLink*>(__builtin_frame_address(0)), operands, bits, label);
    // Keeps this a call, so that the hook's frame outlives it.
    asm volatile("");
}

[[gnu::always_inline]] inline void on_block() {
    if (recording.log == nullptr) return;
    record_block(static_cast<const FrameLink*>(__builtin_frame_address(0)));
    asm volatile("");
}

}  // namespace

const Comparison* DecisionLog::find(PointId id) const {
    const auto found = std::ranges::lower_bound(comparisons, id, {}, &Comparison::id);
    return found != comparisons.end() && found->id == id ? &*found : nullptr;
}

bool DecisionLog::covers(const DecisionLog& other) const {
    return std::ranges::includes(edges, other.edges, {}, &Edge::id, &Edge::id);
}

bool DecisionLog::has_same_path(const DecisionLog& other) const {
    const auto taken = [](const Edge& edge) { return std::pair(edge.id, edge.count); };
    const auto equality = [](const Comparison& comparison) {
        const unsigned equal = bit_of(Sign::Equal);
        return std::tuple(comparison.id, (comparison.signs & equal) != 0, (comparison.signs & ~equal) != 0);
    };
    return std::ranges::equal(edges, other.edges, {}, taken, taken) &&
           std::ranges::equal(comparisons, other.comparisons, {}, equality, equality);
}

DecisionRecorder::DecisionRecorder(DecisionLog& log, uint64_t limit, const char* reason) {
    recording = {&log, recording.number + 1, limit, reason};
}

DecisionRecorder::~DecisionRecorder() {
    std::ranges::sort(recording.log->comparisons, {}, &Comparison::id);
    std::ranges::sort(recording.log->edges, {}, &Edge::id);
    recording.log = nullptr;
}

}  // namespace aicsim::sim

extern "C" {

#define AICSIM_COMPARE_HOOKS(bytes, Integer)                                   \
    void __sanitizer_cov_trace_cmp##bytes(Integer left, Integer right) {       \
        aicsim::sim::on_comparison({left, right}, 8 * (bytes));                \
    }                                                                          \
    void __sanitizer_cov_trace_const_cmp##bytes(Integer left, Integer right) { \
        aicsim::sim::on_comparison({right, left}, 8 * (bytes));                \
    }

AICSIM_COMPARE_HOOKS(1, uint8_t)
AICSIM_COMPARE_HOOKS(2, uint16_t)
AICSIM_COMPARE_HOOKS(4, int32_t)
AICSIM_COMPARE_HOOKS(8, int64_t)

// The table holds the number of cases, their width, then the cases.
void __sanitizer_cov_trace_switch(int64_t value, const int64_t* table) {
    const auto bits = static_cast<int>(table[1]);
    // Clang extends a negative label with zeros, and g++ with its sign.
    const auto extended = [bits](int64_t number) {
        return bits == 32 ? static_cast<int32_t>(number) : number;
    };
    for (int i = 0; i < table[0]; ++i)
        aicsim::sim::on_comparison({extended(value), extended(table[2 + i])}, bits, i);
}

// Only g++ calls these, and both compilers are to be steered alike.
void __sanitizer_cov_trace_cmpf(float /*left*/, float /*right*/) {}
void __sanitizer_cov_trace_cmpd(double /*left*/, double /*right*/) {}

void __sanitizer_cov_trace_pc() {
    aicsim::sim::on_block();
}

}  // extern "C"
