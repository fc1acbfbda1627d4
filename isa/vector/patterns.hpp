// The mask patterns of TGATHER and TSCATTER.
#pragma once

#include "aicsim/options.hpp"
#include "isa/call.hpp"

namespace aicsim::isa {

// Element `first` of every `period`.
struct Pattern {
    int64_t first, period;

    [[nodiscard]] int64_t count_among(int64_t elements) const {
        return divide_up(std::max<int64_t>(elements - first, 0), period);
    }
};

inline Pattern pattern_of(pto::MaskPattern mask) {
    using pto::MaskPattern;
    const auto from = [mask](MaskPattern base) {
        return static_cast<int64_t>(mask) - static_cast<int64_t>(base);
    };
    if (mask == MaskPattern::P1111) return {0, 1};
    if (mask <= MaskPattern::P1010) return {from(MaskPattern::P0101), 2};
    return {from(MaskPattern::P0001), 4};
}

inline Pattern pattern_of(const Call& call) {
    using pto::MaskPattern;
    const MaskPattern mask = call.option("MaskPattern", MaskPattern::P1111);
    if (mask < MaskPattern::P0101 || mask > MaskPattern::P1111) call.unsupported("with this mask pattern");
    return pattern_of(mask);
}

}  // namespace aicsim::isa
