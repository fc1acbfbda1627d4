// The schedules that --schedule names.
#pragma once

#include <random>

#include "sim/experiment.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

// `worst` lets every access pass those that it races with, and a seed lets some. Neither goes against a habit
// that working kernels rely on. `lines:A,B` lets the accesses of those two lines pass each other, and no
// others.
class Reordering : public models::SchedulePolicy, public RaceListener {
public:
    // Throws std::runtime_error for any other name.
    static void check_name(const std::string& name);
    static std::string name_for(int line, int other_line);

    Reordering(const std::string& name, SourceMap& sources);

    [[nodiscard]] size_t most_deferred() const override;
    bool defers(const models::Step& step) override;
    bool lets_pass(isa::SiteId earlier, const models::Step& later, Licence licence,
                   bool is_against_issue) override;
    void on_race(const Touch& first, const Touch& second, Severity severity) override;

    // In place of listening to a race checker of its own.
    void take_races_of(const Reordering& other) { reported_ = other.reported_; }
    [[nodiscard]] bool has_reordered() const { return has_reordered_; }

private:
    struct Name {
        explicit Name(const std::string& text);

        std::optional<uint64_t> seed;
        std::optional<std::pair<int, int>> lines;  // the lower first
    };

    int line_of(const Mention& instruction);

    Name name_;
    SourceMap& sources_;
    std::mt19937_64 random_;
    std::map<isa::SiteId, int> lines_;
    std::set<std::pair<isa::SiteId, isa::SiteId>> reported_;  // the lower first
    std::tuple<isa::ActorId, uint64_t, bool> latest_choice_{isa::ActorId::None, 0, false};
    bool has_reordered_ = false;
};

}  // namespace aicsim::sim
