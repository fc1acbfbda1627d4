#include "sim/explore/addresses.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

constexpr size_t kMostAddressTrials = 96;
// An integer that is no address may be a loop's bound.
constexpr Effort kSpareEffort = 3'000'000;

// In a struct that is copied in pieces, an address lies across several.
std::vector<InputKey> possible_addresses(const Space& space, const Trial& trial) {
    std::vector<InputKey> keys;
    for (const InputKey& knob : trial.knobs) {
        const isa::Type type = space.type_of(knob);
        const auto [begin, end] = space.span_of(knob);
        const bool is_one_number = knob.field == InputKey::Field::Value || begin != end;
        if (!is_one_number || space.range(knob) != nullptr) continue;
        // An offset from a null pointer would pass for an address too.
        if (type == isa::Type::I64 && !trial.choice.nulls.empty()) continue;
        if (type == isa::Type::I64 || type == isa::Type::U64) {
            keys.push_back(knob);
        } else if (begin != end && space.is_untyped(knob) && begin % sizeof(uint64_t) == 0) {
            keys.push_back({knob.slot, InputKey::Field::Member, begin, isa::Type::U64});
        }
    }
    return keys;
}

}  // namespace

std::optional<Space> AddressFinder::widened(const Trials& trials, const Trial& astray) {
    if (!astray.goes_astray()) return std::nullopt;
    std::optional<Space> wider;
    Trial latest = astray;
    for (bool has_found = true; has_found && latest.goes_astray();) {
        has_found = false;
        const Space space = wider.value_or(trials.space());
        for (const InputKey& key : possible_addresses(space, latest)) {
            if (tried_.size() >= kMostAddressTrials || !tried_.emplace(key, latest.visits.size()).second)
                continue;
            Trials test(trials.kernel(), space.taking_as_address(key));
            Choice choice = latest.choice;
            std::erase_if(choice.values,
                          [&](const auto& entry) { return !test.space().is_free(entry.first); });
            const Trial& trial = test.run(choice, 2 * latest.effort + kSpareEffort);
            if (!trial.followed_addresses.contains(key)) continue;
            wider = test.space();
            latest = trial;
            has_found = true;
            break;
        }
    }
    return wider;
}

}  // namespace aicsim::sim
