// The inner loops of a matrix product, in SIMD that is chosen at run time and gives the same bits everywhere.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aicsim::isa {

// 16 rows of A and 16 columns of B. A(row, k) is left[row * row_step + k / block * block_step + k % block],
// and B(k, col) is right[k * 16 + col].
struct FractalFactors {
    const float* left;
    int64_t row_step;
    int64_t block;
    int64_t block_step;
    const float* right;
    int64_t depth;
    // Then a fused multiply-add rounds as the two operations would.
    bool products_are_exact;
};

// Adds the products to 16 by 16 row-major floats, one after the other in rising order of k.
void add_fractal_product(std::byte* sums, const FractalFactors& factors);

}  // namespace aicsim::isa
