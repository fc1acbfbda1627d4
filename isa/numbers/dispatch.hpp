// Which build of the SIMD kernels runs. Highway's own chooser lives in a shared library that calibrates a
// timer for milliseconds whenever it is loaded, so only Highway's headers are used.
#pragma once

#include <array>
#include <vector>

#include "isa/vocabulary.hpp"

namespace aicsim::isa::simd {

// Baseline is whatever the compiler may assume: NEON on Arm.
enum class Target : uint8_t { Baseline, Sse4, Avx2, Avx512 };

// Narrowest first.
std::vector<Target> targets_of_host();

// The widest at first. Tests set it to compare them.
Target& current_target();

template <class Function>
Function* choose(Function* baseline, std::array<std::type_identity_t<Function>*, 3> wider) {
    const size_t index = index_of(current_target());
    return index == 0 || wider[index - 1] == nullptr ? baseline : wider[index - 1];
}

}  // namespace aicsim::isa::simd

// The current target's version of a function that is defined in HWY_NAMESPACE.
#define AICSIM_DISPATCH(name)                               \
    ::aicsim::isa::simd::choose(&HWY_STATIC_DISPATCH(name), \
                                {HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)})
