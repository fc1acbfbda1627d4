// The executor: tasks, pipes and clocks.
#include <gmock/gmock.h>

#include "isa/control/registers.hpp"
#include "tests/scripted.hpp"

namespace aicsim::scripted {
namespace {

using models::ActorId;
using models::Clock;
using models::Outcome;
using models::TaskId;
using testing::ElementsAre;

struct Watcher : models::Observer {
    void on_task_start(TaskId id, const models::Task& /*task*/) override {
        events.push_back("start " + std::to_string(isa::index_of(id)));
    }
    void on_task_end(TaskId id) override { events.push_back("end " + std::to_string(isa::index_of(id))); }
    void on_core_start(const models::CoreView& core) override { cores.push_back(core.name); }
    void on_step(const models::Step& step) override {
        lines.push_back(step.instruction.site);
        steps.insert_or_assign(step.instruction.site,
                               Seen{step.core.actor, step.instruction.pipe, step.epoch, step.start});
    }
    [[nodiscard]] bool orders(Line first, Line second) const {
        const Seen& earlier = steps.at(first);
        return steps.at(second).start.covers(earlier.actor, earlier.pipe, earlier.epoch);
    }

    struct Seen {
        ActorId actor;
        Pipe pipe;
        models::Epoch epoch;
        Clock start;
    };
    std::vector<std::string> events, cores;
    std::vector<Line> lines;
    std::map<Line, Seen> steps;
};

struct SystemTest : testing::Test, Bench {
    SystemTest() { system.add_observer(seen); }

    Watcher seen;
    models::System system{chip.target, gm};
};

TEST_F(SystemTest, StartsATaskOnceItsDependenciesHaveEnded) {
    Script script([] { drain(); });
    const TaskId first = system.submit({&script});
    system.submit({&script}, {&first, 1});
    system.submit({&script});
    system.run();
    EXPECT_THAT(seen.events, ElementsAre("start 0", "start 2", "end 0", "end 2", "start 1", "end 1"));
    EXPECT_THAT(seen.cores, ElementsAre("AIV0", "AIV1", "AIV0"));
}

TEST_F(SystemTest, OrdersTasksAlongChainsOfDependenciesAlone) {
    Line store = 0, related = 0, unrelated = 0;
    Script storing([&] { store = move(Pipe::Mte3, in_gm(), ub()); });
    Script idle([] {});
    Script later([&] { related = move(Pipe::Mte2, ub(), in_gm()); });
    Script apart([&] { unrelated = move(Pipe::Mte2, ub(), in_gm()); });
    const TaskId first = system.submit({&storing});
    const TaskId second = system.submit({&idle}, {&first, 1});
    system.submit({&later}, {&second, 1});
    system.run();
    system.submit({&apart});
    system.run();
    EXPECT_TRUE(seen.orders(store, related));
    EXPECT_FALSE(seen.orders(store, unrelated));
}

TEST_F(SystemTest, KeepsACoresFlagsCountsAndMaskForTheNextTask) {
    uint64_t ctrl = 0;
    Script leaving([] {
        set(Pipe::V, Pipe::S);
        issue({.opcode = Opcode::CrossCoreSet, .pipe = Pipe::Mte3, .id = 3});
        models::running_core::call("set_mask_count", {}, 1);
    });
    Script finding([&] {
        wait(Pipe::V, Pipe::S);
        issue({.opcode = Opcode::CrossCoreWait, .id = 3});
        ctrl = models::running_core::call("get_ctrl", {}, 1);
    });
    const TaskId first = system.submit({&leaving});
    system.submit({&finding}, {&first, 1});
    system.run();
    EXPECT_EQ(system.outcome().kind, Outcome::Kind::Finished);
    EXPECT_TRUE(isa::Registers{.ctrl = ctrl}.counts_elements());
}

TEST_F(SystemTest, HoldsAMixedTaskBackUntilItsClustersAreFree) {
    Script script([] { drain(); });
    system.submit({&script, isa::LaunchKind::Vector, 1});
    system.submit({&script, isa::LaunchKind::Mixed, chip.target.clusters});
    system.run();
    EXPECT_THAT(seen.events, ElementsAre("start 0", "end 0", "start 1", "end 1"));
}

TEST_F(SystemTest, RefusesATaskThatCouldNeverStart) {
    Script script([] {});
    const auto unknown = static_cast<TaskId>(7);
    EXPECT_THROW(system.submit({&script}, {&unknown, 1}), std::invalid_argument);
    EXPECT_THROW(system.submit({.program = &script, .device = 1}), std::invalid_argument);
}

TEST(SchedulePolicy, SaysWhichBlockMovesFirst) {
    struct Backwards : models::SchedulePolicy {
        void arrange_round(std::span<size_t> turns) override { std::ranges::reverse(turns); }
    } backwards;
    Bench bench;
    models::System system(bench.chip.target, bench.gm, {.policy = &backwards});
    std::vector<int> order;
    Script script([&](const isa::CoreInfo& core) { order.push_back(core.block); });
    system.submit({&script, isa::LaunchKind::Vector, 3});
    system.run();
    EXPECT_THAT(order, ElementsAre(2, 1, 0));
}

TEST_F(SystemTest, APipeRunsPastAnotherThatWaits) {
    Line waiting = 0, store = 0, load = 0, setting = 0;
    Script script([&] {
        waiting = wait(Pipe::Mte2, Pipe::Mte3);
        store = move(Pipe::Mte3, in_gm(8192), ub());
        load = move(Pipe::Mte2, ub(), in_gm());
        setting = set(Pipe::Mte2, Pipe::Mte3);
    });
    system.submit({&script});
    system.run();
    EXPECT_THAT(seen.lines, ElementsAre(load, setting, waiting, store));
    EXPECT_TRUE(seen.orders(load, store));
}

TEST_F(SystemTest, TheScalarUnitJamsOnlyOnAQueueThatIsFull) {
    for (const size_t beyond : {0, 1}) {
        models::System own(chip.target, gm);
        Line last = 0;
        Script script([&] {
            wait(Pipe::V, Pipe::Mte2);
            for (size_t i = 1; i < chip.target.queue_depth(isa::CoreKind::Vector, Pipe::Mte2) + beyond; ++i)
                last = move(Pipe::Mte2, ub(), in_gm());
            set(Pipe::V, Pipe::Mte2);
        });
        own.submit({&script});
        own.run();
        EXPECT_EQ(own.outcome().kind, Outcome::Kind::Finished);
        EXPECT_EQ(own.outcome().jammed_queues, std::vector<Line>(beyond, last));
    }
}

TEST(Clocks, PassOnWhatTheyHaveLearned) {
    const auto clock_of = [](int32_t number) { return Clock(ActorId{number}, {ActorId{number}, 1}); };
    Clock first = clock_of(0), second = clock_of(1), third = clock_of(2);
    first.advance(isa::index_of(Pipe::V), 5);
    second.join(first);
    first.advance(isa::index_of(Pipe::V), 6);
    third.join(second);
    EXPECT_TRUE(third.covers(ActorId{0}, Pipe::V, 5));
    EXPECT_FALSE(third.covers(ActorId{0}, Pipe::V, 6));
    EXPECT_FALSE(third.covers(ActorId{0}, Pipe::M, 1));

    third.join(Clock(ActorId{9}, {ActorId{9}, 1}, Clock::background_after({}, {ActorId{4}, 2})));
    EXPECT_TRUE(third.covers(ActorId{5}, Pipe::M, 1000));
    EXPECT_FALSE(third.covers(ActorId{6}, Pipe::M, 1));
}

}  // namespace
}  // namespace aicsim::scripted
