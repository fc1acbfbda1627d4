// The integer comparisons that a kernel makes, as -fsanitize-coverage=trace-cmp reports them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace aicsim::sim {

struct Comparison {
    // For a loop's test, these decide between zero, one, two and three trips.
    static constexpr size_t kKept = 4;

    uint64_t place = 0;  // the same in each launch of one process
    uint64_t count = 0;
    std::array<int64_t, kKept> differences{};  // left minus right, the first times

    [[nodiscard]] size_t kept() const { return count < kKept ? count : kKept; }
};

class ComparisonLog {
public:
    // In the order of their first execution.
    [[nodiscard]] const std::vector<Comparison>& all() const { return comparisons_; }
    [[nodiscard]] const Comparison* find(uint64_t place) const;

    void add(uint64_t place, int64_t difference);

private:
    std::vector<Comparison> comparisons_;
    std::unordered_map<uint64_t, size_t> index_;
};

// While it lives, comparisons go to the log. A launch that makes more than `limit` is stopped with `reason`.
class ComparisonRecorder {
public:
    ComparisonRecorder(ComparisonLog& log, uint64_t limit, const char* reason);
    ~ComparisonRecorder();
    ComparisonRecorder(const ComparisonRecorder&) = delete;
    ComparisonRecorder& operator=(const ComparisonRecorder&) = delete;
};

}  // namespace aicsim::sim
