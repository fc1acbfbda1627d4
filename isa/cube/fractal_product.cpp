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

// The sums of four rows, one vector wide. They are no array because scalable vectors cannot form one.
HWY_INLINE void load_sums(const float* from, Vector& a, Vector& b, Vector& c, Vector& d) {
    a = hn::LoadU(Floats(), from);
    b = hn::LoadU(Floats(), from + kSide);
    c = hn::LoadU(Floats(), from + 2 * kSide);
    d = hn::LoadU(Floats(), from + 3 * kSide);
}

HWY_INLINE void store_sums(float* to, Vector a, Vector b, Vector c, Vector d) {
    store_sum(a, to);
    store_sum(b, to + kSide);
    store_sum(c, to + 2 * kSide);
    store_sum(d, to + 3 * kSide);
}

// A strip is two groups of four sums, enough to hide the latency of an addition. The second group lies beside
// the first, where they share the values of A, or below it if one vector spans the fractal.
HWY_INLINE int64_t columns_apart() {
    return static_cast<int64_t>(hn::Lanes(Floats())) % kSide;
}

HWY_INLINE int64_t rows_apart() {
    return columns_apart() == 0 ? 4 : 0;
}

template <bool kFused>
void add_strip(float* sums, const float* left, const float* right, const FractalFactors& factors) {
    const int64_t step = factors.row_step;
    float* const more_sums = sums + rows_apart() * kSide + columns_apart();
    Vector sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7;
    load_sums(sums, sum0, sum1, sum2, sum3);
    load_sums(more_sums, sum4, sum5, sum6, sum7);
    for (int64_t rest = factors.depth; rest > 0; rest -= factors.block, left += factors.block_step) {
        const float* const end = left + std::min(rest, factors.block);
        for (const float* column = left; column != end; ++column, right += kSide) {
            const float* const more_column = column + rows_apart() * step;
            const Vector row = hn::LoadU(Floats(), right);
            const Vector more_row = hn::LoadU(Floats(), right + columns_apart());
            sum0 = add_product<kFused>(sum0, column[0], row);
            sum4 = add_product<kFused>(sum4, more_column[0], more_row);
            sum1 = add_product<kFused>(sum1, column[step], row);
            sum5 = add_product<kFused>(sum5, more_column[step], more_row);
            sum2 = add_product<kFused>(sum2, column[2 * step], row);
            sum6 = add_product<kFused>(sum6, more_column[2 * step], more_row);
            sum3 = add_product<kFused>(sum3, column[3 * step], row);
            sum7 = add_product<kFused>(sum7, more_column[3 * step], more_row);
        }
    }
    store_sums(sums, sum0, sum1, sum2, sum3);
    store_sums(more_sums, sum4, sum5, sum6, sum7);
}

}  // namespace

void add_strips(float* sums, const FractalFactors& factors) {
    const auto add = factors.products_are_exact ? add_strip<true> : add_strip<false>;
    const int64_t width = columns_apart() == 0 ? kSide : 2 * columns_apart();
    for (int64_t row = 0; row < kSide; row += 4 + rows_apart()) {
        for (int64_t col = 0; col < kSide; col += width) {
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

}  // namespace aicsim::isa
#endif
