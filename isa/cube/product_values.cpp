// Every type is multiplied as float, in rising order of k, so that all hosts give the same bits.
#include <bit>
#include <boost/align/aligned_allocator.hpp>
#include <cmath>
#include <vector>

#include "isa/cube/fractal_product.hpp"
#include "isa/cube/product.hpp"
#include "isa/numbers/runs.hpp"
#include "isa/transfer/transpose.hpp"

namespace aicsim::isa {
namespace {

// Aligned, so that no vector straddles two cache lines.
using AlignedFloats = std::vector<float, boost::alignment::aligned_allocator<float, kCacheLineBytes>>;

constexpr size_t kSums = kFractalRows * kFractalRows;
// So many products of int8 add up exactly in a float.
constexpr int64_t kExactIntegerDepth = 1024;

float shortened(float value, const Product::Shortening& shortening) {
    if (!std::isfinite(value)) return value;
    if (std::fpclassify(value) == FP_SUBNORMAL) return std::copysign(0.0F, value);
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t unit = 1U << shortening.dropped_bits;
    const bool tie_goes_up = shortening.rounding == Rounding::NearestAway || (bits & unit) != 0;
    return std::bit_cast<float>((bits + unit / 2 - (tie_goes_up ? 0 : 1)) & ~(unit - 1));
}

class Multiplication {
public:
    Multiplication(const Product& product, const Memory& memory)
        : product_(product), memory_(memory), block_(factor_block(product.left.place.type)) {}

    void run() {
        decode(product_.left, left_);
        decode(product_.right, right_);
        for (int64_t across = 0; across < product_.fractals_across(); ++across) {
            gather_panel(across);
            for (int64_t down = 0; down < product_.fractals_down(); ++down) add_fractal(down, across);
        }
    }

private:
    [[nodiscard]] std::byte* at(const Place& place) const { return memory_.at(place.space, place.address); }
    [[nodiscard]] int64_t elements(int64_t bytes) const { return bytes / kBlock * block_; }

    void decode(const Factor& factor, AlignedFloats& values) const {
        const auto count = static_cast<size_t>(elements(factor.bytes));
        if (values.size() < count) values.resize(count);
        widen(factor.place.type, at(factor.place), values.data(), count);
        if (!product_.shortening) return;
        for (size_t i = 0; i < count; ++i) values[i] = shortened(values[i], *product_.shortening);
    }

    // 16 columns of B, row after row.
    void gather_panel(int64_t across) {
        const int64_t blocks = divide_up(product_.k, block_);
        panel_.resize(static_cast<size_t>(blocks * block_ * kFractalRows));
        if (product_.choices) return spread_panel(across, *product_.choices);
        constexpr int64_t kFloat = sizeof(float);
        const Transposition fractal{kFloat, kFractalRows, block_, kFractalRows * kFloat, block_ * kFloat};
        for (int64_t block = 0; block < blocks; ++block) {
            const float* columns =
                right_.data() + elements(product_.right.offset_of(across * kFractalRows, block));
            fractal.run(reinterpret_cast<std::byte*>(panel_.data() + block * block_ * kFractalRows),
                        reinterpret_cast<const std::byte*>(columns));
        }
    }

    void spread_panel(int64_t across, const SparseChoices& choices) {
        std::ranges::fill(panel_, 0.0F);
        for (int64_t col = 0; col < kFractalRows; ++col) {
            for (int64_t kept = 0; kept < product_.right_depth(); ++kept) {
                const int64_t offset =
                    product_.right.offset_of(across * kFractalRows + col, kept / kBlock) + kept % kBlock;
                const int64_t row =
                    kept / 2 * 4 + choices.place_among_four(product_.right.place.plus(offset).address);
                panel_[static_cast<size_t>(row * kFractalRows + col)] += right_[static_cast<size_t>(offset)];
            }
        }
    }

    [[nodiscard]] FractalFactors factors(int64_t down, int64_t first, int64_t depth) const {
        const Factor& left = product_.left;
        const Type type = left.place.type;
        return {.left = left_.data() + elements(left.offset_of(down * kFractalRows, first / block_)) +
                        first % block_,
                .row_step = elements(left.line_step),
                .block = block_,
                .block_step = elements(left.depth_step),
                .right = panel_.data() + first * kFractalRows,
                .depth = std::min(depth, product_.k - first),
                .products_are_exact = type != Type::F32 && type != Type::BF16};
    }

    void start_sums(std::byte* sums, int64_t across) const {
        if (product_.accumulates) return;
        std::memset(sums, 0, Product::kSumFractalBytes);
        if (!product_.bias) return;
        for (int64_t row = 0; row < kFractalRows; ++row) {
            std::memcpy(sums + row * Product::kSumRowBytes,
                        at(product_.bias->plus(across * Product::kSumRowBytes)), Product::kSumRowBytes);
        }
    }

    void add_fractal(int64_t down, int64_t across) const {
        std::byte* sums = at(product_.sum_fractal(down, across));
        start_sums(sums, across);
        if (product_.sums.type == Type::I32) return add_integers(sums, down);
        if (product_.left.scales) return add_scaled(sums, down, across);
        add_fractal_product(sums, factors(down, 0, product_.k));
    }

    [[nodiscard]] std::array<float, kSums> partial_sums(int64_t down, int64_t first, int64_t depth) const {
        std::array<float, kSums> partial{};
        add_fractal_product(reinterpret_cast<std::byte*>(partial.data()), factors(down, first, depth));
        return partial;
    }

    void add_integers(std::byte* bytes, int64_t down) const {
        std::array<int32_t, kSums> sums;
        std::memcpy(sums.data(), bytes, sizeof sums);
        for (int64_t first = 0; first < product_.k; first += kExactIntegerDepth) {
            const auto partial = partial_sums(down, first, kExactIntegerDepth);
            for (size_t i = 0; i < kSums; ++i) {
                const int64_t sum = sums[i] + static_cast<int64_t>(partial[i]);
                sums[i] = static_cast<int32_t>(std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX));
            }
        }
        std::memcpy(bytes, sums.data(), sizeof sums);
    }

    [[nodiscard]] std::array<double, kFractalRows> scales(const Factor& factor, int64_t fractal,
                                                          int64_t group) const {
        std::array<double, kFractalRows> values;
        for (size_t i = 0; i < values.size(); ++i) {
            const int64_t offset =
                factor.scale_offset_of(fractal * kFractalRows + static_cast<int64_t>(i), group);
            values[i] = decode_float(Type::F8E8M0, static_cast<uint64_t>(*at(factor.scales->plus(offset))));
        }
        return values;
    }

    void add_scaled(std::byte* bytes, int64_t down, int64_t across) const {
        std::array<float, kSums> sums;
        std::memcpy(sums.data(), bytes, sizeof sums);
        for (int64_t group = 0; group * Product::kScaleGroup < product_.k; ++group) {
            const auto partial = partial_sums(down, group * Product::kScaleGroup, Product::kScaleGroup);
            const auto of_row = scales(product_.left, down, group);
            const auto of_col = scales(product_.right, across, group);
            for (size_t i = 0; i < kSums; ++i) {
                const auto sum = static_cast<float>(sums[i] + partial[i] * of_row[i / kFractalRows] *
                                                                  of_col[i % kFractalRows]);
                sums[i] = std::isnan(sum) ? std::numeric_limits<float>::quiet_NaN() : sum;
            }
        }
        std::memcpy(bytes, sums.data(), sizeof sums);
    }

    const Product& product_;
    const Memory& memory_;
    int64_t block_;
    // Kept from one product to the next, to spare the allocations.
    static inline thread_local AlignedFloats left_, right_, panel_;
};

}  // namespace

void Product::compute(const Memory& memory) const {
    Multiplication(*this, memory).run();
}

}  // namespace aicsim::isa
