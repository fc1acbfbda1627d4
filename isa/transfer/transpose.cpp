#include "isa/transfer/transpose.hpp"

#include <cstring>
#include <utility>

namespace aicsim::isa {
namespace {

constexpr int64_t kVectorBytes = 16;

using Bytes = uint8_t __attribute__((vector_size(kVectorBytes)));
using Halves = uint16_t __attribute__((vector_size(kVectorBytes)));
using Words = uint32_t __attribute__((vector_size(kVectorBytes)));

// Alternates the lanes of the lower or the upper halves of two vectors.
template <size_t kHalf, class Vector, size_t... kLane>
Vector zip(Vector a, Vector b, std::index_sequence<kLane...> /*lanes*/) {
    constexpr size_t kLanes = sizeof...(kLane);
    return __builtin_shufflevector(a, b, (kHalf * kLanes / 2 + kLane / 2 + kLane % 2 * kLanes)...);
}

// Zipping each row with the one half a square below, once for each bit of the side, transposes the square.
template <class Vector, size_t... kRow>
void transpose_square(std::byte* to, const std::byte* from, const Transposition& shape,
                      std::index_sequence<kRow...> lanes) {
    constexpr size_t kSide = sizeof...(kRow);
    Vector rows[kSide];
    (std::memcpy(&rows[kRow], from + static_cast<int64_t>(kRow) * shape.from_pitch, kVectorBytes), ...);
#pragma GCC unroll 4
    for (size_t done = 1; done < kSide; done *= 2) {
        const Vector zipped[] = {zip<kRow % 2>(rows[kRow / 2], rows[kRow / 2 + kSide / 2], lanes)...};
        ((rows[kRow] = zipped[kRow]), ...);
    }
    (std::memcpy(to + static_cast<int64_t>(kRow) * shape.to_pitch, &rows[kRow], kVectorBytes), ...);
}

template <class Vector, int64_t kBytes>
void transpose_squares(std::byte* to, const std::byte* from, const Transposition shape) {
    constexpr int64_t kSide = kVectorBytes / kBytes;
    for (int64_t row = 0; row < shape.rows; row += kSide) {
        for (int64_t col = 0; col < shape.cols; col += kSide) {
            transpose_square<Vector>(to + col * shape.to_pitch + row * kBytes,
                                     from + row * shape.from_pitch + col * kBytes, shape,
                                     std::make_index_sequence<kSide>());
        }
    }
}

}  // namespace

bool Transposition::fits_vectors() const {
    const bool has_lanes = element_bytes == 1 || element_bytes == 2 || element_bytes == 4;
    return has_lanes && rows * element_bytes % kVectorBytes == 0 && cols * element_bytes % kVectorBytes == 0;
}

void Transposition::run(std::byte* to, const std::byte* from) const {
    if (element_bytes == 1) return transpose_squares<Bytes, 1>(to, from, *this);
    if (element_bytes == 2) return transpose_squares<Halves, 2>(to, from, *this);
    transpose_squares<Words, 4>(to, from, *this);
}

}  // namespace aicsim::isa
