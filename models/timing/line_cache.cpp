#include "models/timing/line_cache.hpp"

namespace aicsim::models {

uint64_t& LineCache::arrival_of(uint64_t line) {
    const uint64_t number = line / kPageLines;
    if (last_page_ == nullptr || number != last_page_number_) {
        last_page_number_ = number;
        last_page_ = &pages_[number];
    }
    return (*last_page_)[line % kPageLines];
}

LineCache::Outcome LineCache::access(uint64_t line, bool writes) {
    uint64_t& arrival = arrival_of(line);
    if (is_held(arrival)) {
        if (writes) dirty_[(arrival - 1) % lines_] = true;
        return {.hit = true};
    }
    arrival = ++arrivals_;
    if (arrivals_ <= lines_) {
        dirty_.push_back(writes);
        return {.hit = starts_warm_};
    }
    auto slot = dirty_[(arrival - 1) % lines_];
    const bool wrote_back = slot;
    slot = writes;
    return {.wrote_back = wrote_back};
}

}  // namespace aicsim::models
