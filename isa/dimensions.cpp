#include "aicsim/abi.hpp"

void aicsim_fill_dimensions(int64_t* values, const int64_t* fixed, int rank, const int64_t* given,
                            int count) {
    constexpr int64_t kDynamic = -1;
    if (count == 0) {
        for (int i = 0; i < rank; ++i) values[i] = fixed[i] != kDynamic ? fixed[i] : 1;
        return;
    }
    for (int i = 0, next = 0; i < rank; ++i) {
        if (count == rank) next = i;
        values[i] = fixed[i] != kDynamic ? fixed[i] : next < count ? given[next++] : 1;
    }
}
