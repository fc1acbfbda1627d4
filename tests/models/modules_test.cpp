// The SystemC modules, driven by scripts.
#include <gtest/gtest.h>
#include <tlm_utils/simple_target_socket.h>

#include "models/timing/timed_system.hpp"
#include "tests/scripted.hpp"

namespace aicsim::scripted {
namespace {

using isa::LaunchKind;
using isa::Space;

// It knows nothing of aicsim.
struct SlowMemory : sc_core::sc_module {
    SlowMemory(const sc_core::sc_module_name& name, uint64_t of_cycles) : sc_module(name), cycles(of_cycles) {
        socket.register_b_transport(this, &SlowMemory::transport);
    }
    void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        delay += sc_core::sc_time::from_value(cycles);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    tlm_utils::simple_target_socket<SlowMemory> socket{"socket"};
    uint64_t cycles;
};

struct Modules : testing::Test, Bench {
    Modules() {
        auto cold = std::make_shared<models::Costs>(*chip.costs);
        cold->memory.l2_starts_warm = false;
        chip.costs = cold;
    }

    models::Timing time(const std::function<void()>& body, LaunchKind kind = LaunchKind::Vector,
                        int blocks = 1, const models::GmFactory& make_gm = {}) {
        Script script(body);
        models::System system(chip.target, gm, {.takes_one_task = true});
        system.submit({&script, kind, blocks});
        models::TimedSystem timed(system, chip, nullptr, make_gm);
        timed.run();
        return timed.finish();
    }
    static const models::PipeTime& of(const models::Timing& timing, Pipe pipe) {
        return timing.cores.at(0).pipes.at(isa::index_of(pipe));
    }
};

TEST_F(Modules, AnotherMemoryOnTheGmSocketChangesTheTime) {
    const auto with_delay = [&](uint64_t cycles) {
        const auto load = [&] { move(Pipe::Mte2, ub(), in_gm()); };
        return time(load, LaunchKind::Vector, 1,
                    [&](models::InitiatorSocket& socket) {
                        auto memory = std::make_unique<SlowMemory>("slow", cycles);
                        socket.bind(memory->socket);
                        return memory;
                    })
            .cycles;
    };
    EXPECT_EQ(with_delay(9000) - with_delay(5000), 4000);
}

TEST_F(Modules, EachUnitTimesItsOwnInstructions) {
    const isa::Region l1(Space::L1, 0, 4096), l0a(Space::L0A, 0, 4096), l0c(Space::L0C, 0, 4096);
    const models::Timing cube = time(
        [&] {
            move(Pipe::Mte2, l1, in_gm());
            move(Pipe::Mte1, l0a, l1);
            issue({.pipe = Pipe::M, .work = isa::MatmulWork{.m = 64, .k = 64, .n = 64}});
            move(Pipe::Fix, in_gm(), l0c);
        },
        LaunchKind::Cube);
    const models::Timing vector = time([&] {
        move(Pipe::V, ub(8192), ub());
        move(Pipe::Mte3, in_gm(), ub());
    });
    for (const Pipe pipe : {Pipe::Mte2, Pipe::Mte1, Pipe::M, Pipe::Fix}) {
        EXPECT_GT(of(cube, pipe).busy, 10) << isa::name(pipe);
        EXPECT_EQ(of(vector, pipe).instructions, 0) << isa::name(pipe);
    }
    for (const Pipe pipe : {Pipe::V, Pipe::Mte3}) EXPECT_GT(of(vector, pipe).busy, 10) << isa::name(pipe);
    EXPECT_GT(of(cube, Pipe::S).issuing, of(vector, Pipe::S).issuing);
    EXPECT_EQ(vector.profile->demand.extent[isa::index_of(Space::Ub)], 8192 + 4096);
    EXPECT_EQ(cube.profile->demand.extent[isa::index_of(Space::L0A)], 4096);
}

TEST_F(Modules, AWaitStallsUntilItsFlagIsSet) {
    const models::Timing timing = time([&] {
        wait(Pipe::Mte2, Pipe::V);
        move(Pipe::Mte2, ub(), in_gm());
        set(Pipe::Mte2, Pipe::V);
    });
    EXPECT_GE(of(timing, Pipe::V).stalled, of(timing, Pipe::Mte2).busy);
}

TEST_F(Modules, AReadSlowsALoadOnlyIntoItsOwnBankOfL1) {
    const auto conflict = [&](uint64_t address_in_l1) {
        const auto body = [&] {
            for (int i = 0; i < 8; ++i) move(Pipe::Mte1, {Space::L0A, 0, 65536}, {Space::L1, 0, 65536});
            for (int i = 0; i < 2; ++i) move(Pipe::Mte2, {Space::L1, address_in_l1, 65536}, in_gm(0, 65536));
        };
        return time(body, LaunchKind::Cube).profile->traffic.l1_conflict_cycles;
    };
    EXPECT_GT(conflict(65536), 100);
    EXPECT_EQ(conflict(chip.target.capacity[isa::index_of(Space::L1)] - 65536), 0);
}

TEST_F(Modules, OnlyMissesOfL2ReachHbm) {
    const auto load = [&] { move(Pipe::Mte2, ub(), in_gm()); };
    const models::Traffic traffic = time(load, LaunchKind::Vector, 4).profile->traffic;
    EXPECT_EQ(traffic.read, 4 * 4096);
    EXPECT_EQ(traffic.hbm, 4096);
}

}  // namespace
}  // namespace aicsim::scripted
