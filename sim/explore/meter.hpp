// Counts what a launch does, in a unit that is the same on every host, and stops it past a limit.
#pragma once

#include <climits>
#include <set>

#include "models/execution/observer.hpp"

namespace aicsim::sim {

// Roughly a nanosecond of simulating.
using Effort = uint64_t;

inline constexpr Effort kUnlimited = UINT64_MAX;
inline constexpr Effort kEffortPerInstruction = 1000;
inline constexpr const char* kPastBudget = "the launch ran past its budget";

struct Visits {
    uint64_t count = 0;
    int first_block = INT_MAX, last_block = -1;  // the lowest and the highest that came
    bool is_indexed = false;                     // data chooses the bytes that it touches
    bool moves_data = false;
    std::array<uint64_t, 2>
        first_stores{};  // where in GM the first two blocks began; zero if they did not store

    void add(const Visits& more);
};

class Meter : public models::Observer {
public:
    struct Site {
        std::string_view mnemonic;  // empty if it was not visited
        Visits visits;
    };

    Meter(Effort limit, bool computes_values) : limit_(limit), computes_values_(computes_values) {}

    [[nodiscard]] models::Interest interest() const override { return {.all_issues = true}; }
    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override;

    [[nodiscard]] Effort effort() const;
    [[nodiscard]] uint64_t& checker_effort() { return checker_effort_; }
    // By site. An instruction with an empty shape does nothing, so it is no visit.
    [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
    [[nodiscard]] bool has_stored_to_gm() const { return has_stored_; }
    // Whether the kernel has computed an event id that does not exist.
    [[nodiscard]] bool has_wild_ids() const { return has_wild_ids_; }

private:
    Effort limit_;
    bool computes_values_;
    Effort effort_ = 0;
    uint64_t checker_effort_ = 0;
    std::vector<Site> sites_;
    bool has_stored_ = false;
    bool has_wild_ids_ = false;
};

}  // namespace aicsim::sim
