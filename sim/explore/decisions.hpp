// The way that a launch takes through the kernel's code, as the hooks of -fsanitize-coverage report it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace aicsim::sim {

// Numbers a comparison or an edge, in the order in which this process first met them. Each caller of a
// function has its own, so that the uses of a helper such as `min` stand alone, and so have the blocks after
// the first.
using PointId = uint32_t;

// Tells basic blocks apart in the same way. It is a hash of addresses, so its order means nothing.
using BlockKey = uint64_t;

__extension__ using Wide = __int128;

enum class Sign : uint8_t { Less, Equal, Greater };

constexpr unsigned bit_of(Sign sign) {
    return 1U << static_cast<unsigned>(sign);
}

struct Operands {
    int64_t left = 0, right = 0;

    [[nodiscard]] Wide difference() const { return Wide{left} - right; }
    [[nodiscard]] Sign sign() const {
        return left < right ? Sign::Less : left == right ? Sign::Equal : Sign::Greater;
    }
    bool operator==(const Operands&) const = default;
};

// Of two integers. Clang reports none of floats, pointers or booleans: those show only in the edges.
struct Comparison {
    // For a loop's test, these decide between zero, one, two and three trips.
    static constexpr size_t kKept = 4;

    PointId id = 0;
    BlockKey block = 0;
    uintptr_t address = 0;
    int bits = 0;
    int label = -1;      // which of a switch's, if any
    unsigned signs = 0;  // that it has had, by bit_of
    uint64_t count = 0;
    std::array<Operands, kKept> first{};

    [[nodiscard]] size_t kept() const { return count < kKept ? count : kKept; }
};

// From one basic block to the next within a function.
struct Edge {
    PointId id = 0;
    BlockKey from = 0;
    uintptr_t from_address = 0, to_address = 0;
    uint64_t count = 0;
};

struct DecisionLog {
    // Both in order of id.
    std::vector<Comparison> comparisons;
    std::vector<Edge> edges;
    uint64_t events = 0;

    [[nodiscard]] const Comparison* find(PointId id) const;
    // Whether it takes every edge that the other does.
    [[nodiscard]] bool covers(const DecisionLog& other) const;
    [[nodiscard]] bool has_same_edges(const DecisionLog& other) const {
        return edges.size() == other.edges.size() && covers(other);
    }
    // The same edges equally often, and each comparison equal or unequal as in the other.
    [[nodiscard]] bool has_same_path(const DecisionLog& other) const;
};

// While it lives, decisions go to the log. A launch with more events than `limit` is stopped with `reason`.
class DecisionRecorder {
public:
    DecisionRecorder(DecisionLog& log, uint64_t limit, const char* reason);
    ~DecisionRecorder();
    DecisionRecorder(const DecisionRecorder&) = delete;
    DecisionRecorder& operator=(const DecisionRecorder&) = delete;
};

}  // namespace aicsim::sim
