// How far apart in simulated time the two accesses of each race are.
#pragma once

#include "sim/experiment.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

class Margins : public models::Observer, public models::Timeline, public RaceListener {
public:
    [[nodiscard]] models::Interest interest() const override { return {.all_steps = true}; }
    void on_step(const models::Step& step) override;
    void add(const Slice& slice) override;
    void on_race(const Touch& first, const Touch& second, Severity severity) override;

    // The least over all the times that those two lines meet. Empty if the run did not time them.
    [[nodiscard]] std::optional<int64_t> between(const SourceLine& first, const SourceLine& second,
                                                 SourceMap& sources) const;

private:
    struct Side {
        isa::ActorId actor;
        isa::Pipe pipe;
        models::Epoch epoch;
    };
    struct Meetings {
        Mention first, second;
        bool has_direction = false;  // else the finding says which was meant to go first
        bool both_write = false;
        std::vector<std::pair<Side, Side>> all;
    };
    struct Span {
        int64_t begin, end;
    };
    struct Lane {
        std::vector<models::Epoch> epochs;
        std::vector<Span> spans;
    };

    [[nodiscard]] const Span* span_of(const Side& side) const;

    std::map<std::pair<isa::ActorId, isa::Pipe>, Lane> lanes_;
    std::map<std::tuple<isa::SiteId, isa::SiteId, bool, bool>, Meetings> meetings_;
};

}  // namespace aicsim::sim
