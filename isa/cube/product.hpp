// One machine instruction of the cube. It knows three addresses and m, k and n, and takes the fractals to be
// packed for those sizes, whatever shapes the tiles were declared with.
#pragma once

#include "isa/cube/sparse_choices.hpp"
#include "isa/numbers/floats.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/place.hpp"

namespace aicsim::isa {

// An option by which the intrinsics ask for the forms that no tile instruction has.
enum class Packing : uint8_t { Plain, FourBits, TwoOfFour };
inline constexpr const char* kPackingLabel = "Packing";

// The elements of a factor in 32 bytes.
inline int64_t factor_block(Type type) {
    return type == Type::PackedI4 ? 2 * kBlock : block_elements(type);
}

// A or B, seen as lines along k: the rows of A or the columns of B.
struct Factor {
    Place place;
    int64_t bytes = 0;
    int64_t line_step = kBlock;  // inside a fractal; zero for the single row of a GEMV
    int64_t outer_step = 0;      // to the next 16 lines
    int64_t depth_step = 0;      // to the next 32 bytes of the same lines

    // MX: one scale for every 32 steps of k.
    std::optional<Place> scales;
    int64_t scale_bytes = 0;
    int64_t scale_outer_step = 0;

    [[nodiscard]] int64_t offset_of(int64_t line, int64_t block) const {
        return line / kFractalRows * outer_step + line % kFractalRows * line_step + block * depth_step;
    }
    [[nodiscard]] int64_t scale_offset_of(int64_t line, int64_t group) const {
        if (line_step == 0) return group;
        return line / kFractalRows * scale_outer_step + group / 2 * kBlock + line % kFractalRows * 2 +
               group % 2;
    }
};

struct Product {
    static constexpr int64_t kScaleGroup = 32;
    static constexpr int64_t kSumBytes = 4;
    static constexpr int64_t kSumRowBytes = kFractalRows * kSumBytes;
    static constexpr int64_t kSumFractalBytes = kFractalRows * kSumRowBytes;

    // TF32: float factors lose mantissa bits first.
    struct Shortening {
        int dropped_bits;
        Rounding rounding;
    };

    Place sums;
    Factor left;
    Factor right;
    int64_t m = 0, k = 0, n = 0;
    bool accumulates = false;
    std::optional<Place> bias;
    std::optional<Shortening> shortening;
    std::optional<SparseChoices> choices;  // of a sparse B

    [[nodiscard]] int64_t right_depth() const { return choices ? divide_up<int64_t>(k, 2) : k; }
    [[nodiscard]] bool is_gemv() const { return left.line_step == 0; }
    [[nodiscard]] int64_t fractals_down() const { return divide_up(m, kFractalRows); }
    [[nodiscard]] int64_t fractals_across() const { return divide_up(n, kFractalRows); }
    [[nodiscard]] Place sum_fractal(int64_t down, int64_t across) const {
        return sums.plus((across * fractals_down() + down) * kSumFractalBytes);
    }

    // Both fill whole fractals of sums, from exactly k products each.
    void compute(const Memory& memory) const;
    void propagate(Definedness& definedness) const;
};

}  // namespace aicsim::isa
