// Which lines a cache holds. It is fully associative and evicts the oldest line, so that hits do not depend
// on where the host happened to put a buffer.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace aicsim::models {

class LineCache {
public:
    struct Outcome {
        bool hit = false;
        bool wrote_back = false;  // a written line had to make room
    };

    // A warm cache is taken to hold the first lines that are asked of it, as many as fit.
    LineCache(uint64_t lines, bool starts_warm) : lines_(lines), starts_warm_(starts_warm) {}

    Outcome access(uint64_t line, bool writes);

    void drop(uint64_t line) { arrival_of(line) = 0; }
    void drop_all() { dropped_until_ = arrivals_; }

private:
    static constexpr uint64_t kPageLines = 256;
    using Page = std::array<uint64_t, kPageLines>;

    uint64_t& arrival_of(uint64_t line);
    [[nodiscard]] bool is_held(uint64_t arrival) const {
        return arrival > dropped_until_ && arrivals_ - arrival < lines_;
    }

    uint64_t lines_;
    bool starts_warm_;
    uint64_t arrivals_ = 0;
    uint64_t dropped_until_ = 0;
    std::unordered_map<uint64_t, Page> pages_;  // each line's place among the arrivals, from 1
    uint64_t last_page_number_ = 0;
    Page* last_page_ = nullptr;
    std::vector<bool> dirty_;  // by arrival, as a ring
};

}  // namespace aicsim::models
