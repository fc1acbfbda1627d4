// The library's names for tile layouts, and the sizes that go with them.
#pragma once

#include "aicsim/options.hpp"
#include "isa/call.hpp"

namespace aicsim::isa {

inline constexpr int64_t kBlock = kBlockBytes;
inline constexpr int64_t kFractalRows = 16;
inline constexpr int64_t kFractalBytes = kFractalRows * kBlock;

// For fractals, the first letter is the order among them and the second the order inside: Z is row-major.
enum class TileLayout : uint8_t { Nd, Dn, Nz, Zn, Zz, Nn };

TileLayout layout_of(const Tile& tile);
std::string_view name(TileLayout layout);
std::string_view name(pto::Layout layout);

inline pto::Layout layout_of(const Tensor& tensor) {
    return static_cast<pto::Layout>(tensor.layout);
}

inline pto::CompactMode compact_mode(const Tile& tile) {
    return static_cast<pto::CompactMode>(tile.compact);
}

// Shapes and strides of these types count half bytes.
inline bool is_fp4(Type type) {
    return type == Type::PackedF4E2M1 || type == Type::PackedF4E1M2;
}

inline int64_t bytes_of(Type type, int64_t elements) {
    return is_fp4(type) ? (elements + 1) / 2 : elements * static_cast<int64_t>(size_of(type));
}

// The elements in 32 bytes, which the manuals call C0.
inline int64_t block_elements(Type type) {
    return is_fp4(type) ? 2 * kBlock : kBlock / static_cast<int64_t>(size_of(type));
}

// Where byte `col_bytes` of a row lies in an NZ tile.
inline int64_t nz_offset(const Tile& tile, int64_t row, int64_t col_bytes) {
    return (col_bytes / kBlock * tile.rows + row) * kBlock + col_bytes % kBlock;
}

inline bool has_pad_value(const Tile& tile) {
    return tile.pad != static_cast<uint64_t>(pto::PadValue::Null);
}

// `declared` counts fractals, and holds only for a tile that the kernel made and that is not compact.
inline Access::Pitch pitch_in(const Tile& tile, int64_t used, int64_t declared) {
    const bool declares = tile.assigned_at != 0 && compact_mode(tile) != pto::CompactMode::Normal;
    return {static_cast<uint16_t>(used), static_cast<uint16_t>(declares ? declared : 0)};
}

// Gives it to each of the instruction's accesses to that memory.
inline void set_pitch(Instruction& instruction, Space space, Access::Pitch pitch) {
    for (Access& access : instruction.accesses) {
        if (access.region.space() == space) access.pitch = pitch;
    }
}

// The element that the tile's PadValue stands for; zero for Null.
uint64_t pad_bits(const Tile& tile);

}  // namespace aicsim::isa
