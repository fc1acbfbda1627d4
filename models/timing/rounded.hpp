// Reports give fractions to three places.
#pragma once

#include <cmath>

namespace aicsim::models {

inline double rounded(double value) {
    return std::round(value * 1000) / 1000;
}

}  // namespace aicsim::models
