#include <numeric>

#include "aicsim/matchers.hpp"

namespace aicsim {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr int kRows = 8;
constexpr size_t kElements = size_t{kRows} * 256;

const Kernel& scale() {
    static const Kernel kernel(AICSIM_TESTS_DIR "/../examples/host_program/scale_kernel.cpp");
    return kernel;
}

TEST(Api, ComputesValuesAndTime) {
    std::vector<float> out(kElements);
    const std::vector<float> x(kElements, 3);
    const Result one = scale().launch({out, x, 0.5, kRows});
    EXPECT_THAT(one, AllOf(IsClean(), TakesAtMostCycles(one.cycles), Not(TakesAtMostCycles(one.cycles - 1))));
    EXPECT_THAT(out, Each(1.5F));
    EXPECT_THAT(scale().launch({out, x, 0.5, kRows}, {.blocks = 4}), TakesAtMostCycles(one.cycles - 1));
}

TEST(Api, UsesABufferInPlace) {
    const Buffer<float> data(kElements);
    std::iota(data.begin(), data.end(), 0.0F);
    EXPECT_THAT(scale().launch({data, data, 2, kRows}), IsClean());
    EXPECT_EQ(data[kElements - 1], 2 * (kElements - 1));
}

TEST(Api, KnowsTheSizesOfArrays) {
    std::vector<float> out(kElements - 8);
    const Result result = scale().launch({out, std::vector<float>(kElements), 1.0, kRows});
    EXPECT_THAT(result, AllOf(Not(IsClean()), HasFindingAt("out-of-bounds", 21), Not(HasFinding("race"))));
    EXPECT_THAT(testing::PrintToString(result), HasSubstr("TSTORE(to, tile);"));
}

TEST(Api, SaysWhyALaunchIsNotJudged) {
    std::vector<float> data(kElements);
    EXPECT_THAT(scale().launch({data, data, 1.0, 0}), IsIncomplete("no instruction ran"));
}

TEST(Api, RefusesWhatDoesNotFit) {
    std::vector<half> halves(kElements);
    EXPECT_THAT([&] { return scale().launch({halves}); },
                ThrowsMessage<std::runtime_error>(HasSubstr("`out`")));
    EXPECT_THAT([] { return Kernel("absent.cpp"); },
                ThrowsMessage<std::runtime_error>(HasSubstr("absent.cpp")));
}

}  // namespace
}  // namespace aicsim
