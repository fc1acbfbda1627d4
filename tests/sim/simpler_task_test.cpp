#include <gtest/gtest.h>

#include "sim/launch/simpler.hpp"
#include "tests/scripted.hpp"

namespace aicsim::sim {
namespace {

const Entry* entry_for(isa::CoreKind kind, int place) {
    const CompileRequest request{
        .file = AICSIM_TESTS_DIR "/kernels/execution/adds_to_its_tensor.cpp",
        .defines = {"PLACE=" + std::to_string(8 * place), "AMOUNT=" + std::to_string(place)}};
    return &load_kernel(compile_kernel(request, kind)).entries.at(0);
}

TEST(SimplerTask, RunsAFileOnEachCoreOfItsBlock) {
    scripted::Bench bench;
    const Entry* first = entry_for(isa::CoreKind::Vector, 1);
    const std::vector<simpler::TaskProgram::Argument> arguments{simpler::Descriptor{.address = bench.address},
                                                                uint64_t{10}};
    simpler::TaskProgram three(
        {first, entry_for(isa::CoreKind::Cube, 0), entry_for(isa::CoreKind::Vector, 2)}, bench.gm, arguments);
    simpler::TaskProgram one({first, nullptr, nullptr}, bench.gm, arguments);
    models::System system(bench.chip.target, bench.gm);
    const models::TaskId earlier = system.submit({&three, isa::LaunchKind::Mixed});
    system.submit({&one, isa::LaunchKind::Mixed}, {&earlier, 1});
    system.run();

    const auto* sums = reinterpret_cast<const int64_t*>(bench.address);
    EXPECT_EQ(std::tuple(sums[0], sums[8], sums[16]), std::tuple(10, 22, 12)) << system.outcome().reason;
}

}  // namespace
}  // namespace aicsim::sim
