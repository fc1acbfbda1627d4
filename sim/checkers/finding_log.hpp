// Collects findings. A repeat costs one lookup, and its text is never built.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "sim/result.hpp"

namespace aicsim::sim {

class FindingLog {
public:
    struct Key {
        std::string_view rule;
        isa::SiteId site = 0;
        isa::SiteId other_site = 0;
        int64_t variant = 0;  // tells apart what one rule finds at the same sites
        auto operator<=>(const Key&) const = default;
    };

    // Calls describe(Finding&) for the first finding with this key, and counts the rest.
    template <class Describe>
    void add(const Key& key, Describe describe) {
        Finding*& known = by_key_[key];
        if (known != nullptr) {
            ++known->count;
        } else if (findings_.size() < kMostFindings) {
            known = &findings_.emplace_back(Finding{.rule = std::string(key.rule)});
            describe(*known);
            if (on_new) on_new(*known);
        }
    }

    // For a finding that has proved to be none.
    void withdraw(const Key& key);

    // For texts that can be written only when the run is over.
    std::deque<Finding>& findings() { return findings_; }
    [[nodiscard]] bool overflowed() const { return by_key_.size() > findings_.size(); }

    // Folded by rule, source lines, callers and flag, and sorted.
    std::vector<Finding> take();

    std::function<void(Finding&)> on_new;

    static constexpr size_t kMostFindings = 100'000;

private:
    std::map<Key, Finding*> by_key_;
    std::deque<Finding> findings_;
};

}  // namespace aicsim::sim
