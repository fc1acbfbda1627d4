// Each checker on a script, with the lines that it must name.
#include <gmock/gmock.h>

#include "models/costs.hpp"
#include "models/timing/timed_system.hpp"
#include "sim/checkers/checker.hpp"
#include "tests/scripted.hpp"

namespace aicsim::scripted {
namespace {

using models::TaskId;
using testing::ElementsAre;
using testing::IsEmpty;
using Found = std::pair<std::string, std::vector<Line>>;

class SitesAsLines : public sim::SourceMap {
public:
    const sim::Location& locate(Line site, std::string_view /*mnemonic*/) override {
        return places_[site] = {{"script", static_cast<int>(site)}};
    }
    std::string operand_name(Line /*site*/, std::string_view /*mnemonic*/, int /*operand*/) override {
        return {};
    }
    std::vector<sim::Caller> frames_of_site(Line /*site*/) override { return {}; }
    std::optional<sim::SourceLine> line_at(uintptr_t /*address*/) override { return {}; }
    std::optional<sim::SourceLine> branch_at(uintptr_t /*address*/) override { return {}; }
    const std::set<sim::SourceLine>& instruction_sites() override { return none_; }

private:
    std::map<Line, sim::Location> places_;
    std::set<sim::SourceLine> none_;
};

struct Checkers : testing::Test, Bench {
    Checkers() {
        context.system = &system;
        for (const sim::CheckerFactory make : sim::checker_factories())
            system.add_observer(*checkers.emplace_back(make(context)));
    }

    std::vector<Found> findings() {
        system.run();
        for (const auto& checker : checkers) checker->finish();
        std::vector<Found> found;
        for (const sim::Finding& finding : context.log.take()) {
            found.emplace_back(finding.rule, std::vector<Line>());
            for (const sim::Location& place : finding.locations) found.back().second.push_back(place.line);
        }
        return found;
    }
    std::vector<Found> findings_of(const std::function<void()>& body, models::Task task = {}) {
        task.program = &script.emplace(body);
        system.submit(task);
        return findings();
    }

    SitesAsLines sources;
    sim::KernelResult result;
    sim::CheckContext context{chip.target, gm, {sources, gm}, result};
    std::optional<Script> script;
    models::System system{chip.target, gm};
    std::vector<std::unique_ptr<sim::Checker>> checkers;
    Line first = 0, second = 0;
};

TEST_F(Checkers, Race) {
    const auto found = findings_of([&] {
        first = move(Pipe::Mte2, ub(), in_gm());
        second = move(Pipe::Mte3, in_gm(8192), ub());
    });
    EXPECT_THAT(found, ElementsAre(Found{"race", {second, first}}));
}

TEST_F(Checkers, Addresses) {
    const auto found = findings_of([&] {
        first = move(Pipe::Mte2, ub(4), in_gm());
        second = move(Pipe::Mte2, ub(8192), in_gm(1 << 20));
    });
    EXPECT_THAT(found, ElementsAre(Found{"ub-misaligned", {first}}, Found{"out-of-bounds", {second}}));
}

TEST_F(Checkers, Uninitialized) {
    const auto found = findings_of([&] { first = move(Pipe::Mte3, in_gm(), ub()); });
    EXPECT_THAT(found, ElementsAre(Found{"uninitialized-read", {first}}));
}

TEST_F(Checkers, Events) {
    const auto found = findings_of([&] {
        first = set(Pipe::V, Pipe::Mte2);
        second = set(Pipe::V, Pipe::Mte2);
        wait(Pipe::V, Pipe::Mte2);
    });
    EXPECT_THAT(found, ElementsAre(Found{"event-leak", {second}}, Found{"event-reuse", {second, first}}));
}

TEST_F(Checkers, Counters) {
    const auto found =
        findings_of([&] { first = issue({.opcode = Opcode::CrossCoreSet, .pipe = Pipe::Mte3}); });
    EXPECT_THAT(found, ElementsAre(Found{"event-leak", {first}}));
}

TEST_F(Checkers, Deadlock) {
    const auto found = findings_of([&] { first = wait(Pipe::V, Pipe::Mte2); });
    EXPECT_THAT(found, ElementsAre(Found{"deadlock", {first}}));
}

TEST_F(Checkers, Legality) {
    const auto found = findings_of([&] { first = issue({.opcode = Opcode::Barrier, .pipe = Pipe::M}); });
    EXPECT_THAT(found, ElementsAre(Found{"invalid-instruction", {first}}));
}

TEST_F(Checkers, StaleCache) {
    const auto found = findings_of([&] {
        first = issue({.accesses = {{.region = in_gm(0, 4), .kind = Kind::Write, .cached = true}}});
        second = move(Pipe::Mte2, ub(), in_gm());
    });
    EXPECT_THAT(found, ElementsAre(Found{"stale-cache", {second, first}}));
}

TEST_F(Checkers, UnfinishedStore) {
    const auto body = [&] {
        move(Pipe::Mte2, ub(), in_gm());
        drain();
        first = move(Pipe::Mte3, in_gm(), ub());
    };
    const auto found = findings_of(body, {.is_drained = false});
    EXPECT_THAT(found, ElementsAre(Found{"unfinished-store", {first}}));
}

struct TwoTasks : Checkers {
    Script producer{[this] {
        move(Pipe::Mte2, ub(), in_gm());
        drain();
        first = move(Pipe::Mte3, in_gm(65536), ub());
    }};
    Script consumer{[this] { second = move(Pipe::Mte2, ub(), in_gm(65536)); }};
};

TEST_F(TwoTasks, RaceWithoutADependency) {
    system.submit({&producer});
    system.submit({&consumer});
    const auto found = findings();
    EXPECT_THAT(found, ElementsAre(Found{"task-race", {second, first}}));
}

TEST_F(TwoTasks, WithADependencyTheSecondFindsItsDataInL2) {
    auto cold = std::make_shared<models::Costs>(*chip.costs);
    cold->memory.l2_starts_warm = false;
    chip.costs = cold;
    models::TimedSystem timed(system, chip);
    const TaskId producing = system.submit({&producer});
    timed.run();
    const models::Traffic before = timed.traffic();
    const TaskId consuming = system.submit({&consumer}, {&producing, 1});
    timed.run();

    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(before.lines_hit, 0);
    EXPECT_GT(timed.traffic().lines_hit, 0);
    EXPECT_EQ(timed.traffic().hbm, before.hbm);
    EXPECT_GT(timed.end_of(consuming), timed.end_of(producing));
}

}  // namespace
}  // namespace aicsim::scripted
