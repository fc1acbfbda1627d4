#include "isa/cube/fractal_product.hpp"

#include <algorithm>
#include <limits>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/cube/fractal_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "isa/numbers/dispatch.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace aicsim::isa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kSide = 16;
using Floats = hn::CappedTag<float, kSide>;
using Vector = hn::Vec<Floats>;

template <bool kFused>
HWY_INLINE Vector add_product(Vector sum, float left, Vector right) {
    const Vector factor = hn::Set(Floats(), left);
    return kFused ? hn::MulAdd(factor, right, sum) : hn::Add(hn::Mul(factor, right), sum);
}

// Hosts differ in the NaN that they make.
HWY_INLINE void store_sum(Vector sum, float* to) {
    const Vector nan = hn::Set(Floats(), std::numeric_limits<float>::quiet_NaN());
    hn::StoreU(hn::IfThenElse(hn::Eq(sum, sum), sum, nan), Floats(), to);
}

// Eight rows by one vector: enough independent sums to hide the latency of an addition. They are no array
// because scalable vectors cannot form one.
template <bool kFused>
void add_strip(float* sums, const float* left, const float* right, const FractalFactors& factors) {
    const Floats tag;
    const int64_t step = factors.row_step;
    Vector sum0 = hn::LoadU(tag, sums);
    Vector sum1 = hn::LoadU(tag, sums + kSide);
    Vector sum2 = hn::LoadU(tag, sums + 2 * kSide);
    Vector sum3 = hn::LoadU(tag, sums + 3 * kSide);
    Vector sum4 = hn::LoadU(tag, sums + 4 * kSide);
    Vector sum5 = hn::LoadU(tag, sums + 5 * kSide);
    Vector sum6 = hn::LoadU(tag, sums + 6 * kSide);
    Vector sum7 = hn::LoadU(tag, sums + 7 * kSide);
    for (int64_t rest = factors.depth; rest > 0; rest -= factors.block, left += factors.block_step) {
        const float* const end = left + std::min(rest, factors.block);
        for (const float* column = left; column != end; ++column, right += kSide) {
            const Vector row = hn::LoadU(tag, right);
            sum0 = add_product<kFused>(sum0, column[0], row);
            sum1 = add_product<kFused>(sum1, column[step], row);
            sum2 = add_product<kFused>(sum2, column[2 * step], row);
            sum3 = add_product<kFused>(sum3, column[3 * step], row);
            sum4 = add_product<kFused>(sum4, column[4 * step], row);
            sum5 = add_product<kFused>(sum5, column[5 * step], row);
            sum6 = add_product<kFused>(sum6, column[6 * step], row);
            sum7 = add_product<kFused>(sum7, column[7 * step], row);
        }
    }
    store_sum(sum0, sums);
    store_sum(sum1, sums + kSide);
    store_sum(sum2, sums + 2 * kSide);
    store_sum(sum3, sums + 3 * kSide);
    store_sum(sum4, sums + 4 * kSide);
    store_sum(sum5, sums + 5 * kSide);
    store_sum(sum6, sums + 6 * kSide);
    store_sum(sum7, sums + 7 * kSide);
}

}  // namespace

void add_strips(float* sums, const FractalFactors& factors) {
    const auto add = factors.products_are_exact ? add_strip<true> : add_strip<false>;
    for (int64_t row = 0; row < kSide; row += 8) {
        for (int64_t col = 0; col < kSide; col += static_cast<int64_t>(hn::Lanes(Floats()))) {
            add(sums + row * kSide + col, factors.left + row * factors.row_step, factors.right + col,
                factors);
        }
    }
}

}  // namespace aicsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicsim::isa {

void add_fractal_product(std::byte* sums, const FractalFactors& factors) {
    AICSIM_DISPATCH(add_strips)(reinterpret_cast<float*>(sums), factors);
}

void transpose_fractal(float* to, const float* from, int64_t width) {
    for (int64_t col = 0; col < width; ++col) {
        for (int64_t row = 0; row < 16; ++row) to[col * 16 + row] = from[row * width + col];
    }
}

}  // namespace aicsim::isa
#endif
