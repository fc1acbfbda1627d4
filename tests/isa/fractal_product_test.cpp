#include "isa/cube/fractal_product.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "isa/numbers/dispatch.hpp"
#include "isa/numbers/floats.hpp"

namespace aicsim::isa {
namespace {

constexpr size_t kSide = 16;
constexpr size_t kDepth = 41;
constexpr size_t kBlocks = 3;

std::vector<float> random_factor(Type type, std::mt19937& random) {
    std::vector<float> values(kBlocks * kSide * kSide);
    for (float& value : values) value = round_to(type, static_cast<float>(random() % 2'000'001) / 1e5F - 10);
    values[random() % kSide] = INFINITY;
    values[random() % kSide + 2 * kSide] = -INFINITY;
    return values;
}

uint32_t sum_in_order(const std::vector<float>& left, const std::vector<float>& right, size_t row,
                      size_t col) {
    float sum = 1;
    for (size_t k = 0; k < kDepth; ++k)
        sum += left[(k / kSide * kSide + row) * kSide + k % kSide] * right[k * kSide + col];
    return std::isnan(sum) ? 0x7fc00000 : std::bit_cast<uint32_t>(sum);
}

TEST(FractalProduct, GivesTheBitsOfAPlainLoopOnEveryDispatchTarget) {
    std::mt19937 random(7);
    for (const Type type : {Type::F16, Type::F32}) {
        const std::vector<float> left = random_factor(type, random);
        const std::vector<float> right = random_factor(type, random);
        // The widest comes last, so it stays chosen.
        for (const simd::Target target : simd::targets_of_host()) {
            simd::current_target() = target;
            std::vector<float> sums(kSide * kSide, 1);
            add_fractal_product(
                reinterpret_cast<std::byte*>(sums.data()),
                {left.data(), kSide, kSide, kSide * kSide, right.data(), kDepth, type == Type::F16});
            for (size_t i = 0; i < sums.size(); ++i) {
                ASSERT_EQ(std::bit_cast<uint32_t>(sums[i]), sum_in_order(left, right, i / kSide, i % kSide))
                    << name(type) << ", target " << index_of(target) << ", sum " << i;
            }
        }
    }
}

}  // namespace
}  // namespace aicsim::isa
