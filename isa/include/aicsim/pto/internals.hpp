// Parts of pto-isa's implementation that kernels are known to name.
#pragma once

#include "aicsim/pto/shuffle.hpp"
#include "aicsim/pto/transfer.hpp"

#define TCOLEXPAND_IMPL TCOLEXPAND
#define TCONCAT_IMPL TCONCAT
#define TROWEXPANDSUB_IMPL TROWEXPANDSUB
#define TSTORE_IMPL TSTORE

#ifndef PTO_UBUF_SIZE_BYTES
#ifdef PTO_NPU_ARCH_A5
#define PTO_UBUF_SIZE_BYTES (256U * 1024U)
#else
#define PTO_UBUF_SIZE_BYTES (192U * 1024U)
#endif
#endif

#ifdef PTO_NPU_ARCH_A5
#define PTO_DIV_ROUNDUP(value, unit) (((value) + (unit)-1) / (unit))
#define PTO_CEIL(value, unit) (PTO_DIV_ROUNDUP(value, unit) * (unit))
inline constexpr int CCE_VL = 256;
#endif

namespace pto {

inline constexpr uint32_t BLOCK_SIZE = 32;

template <class T>
constexpr TileLayoutCustom GetTileLayoutCustom() {
    if (!T::isBoxedLayout) return T::isRowMajor ? TileLayoutCustom::ND : TileLayoutCustom::DN;
    if (T::SFractalSize != TileConfig::fractalABSize) return TileLayoutCustom::NONE;
    if (is_Nz_layout<T>::value) return TileLayoutCustom::NZ;
    if (is_Zn_layout<T>::value) return TileLayoutCustom::ZN;
    return is_Zz_layout<T>::value ? TileLayoutCustom::ZZ : TileLayoutCustom::NONE;
}

// The pattern keeps one of this many elements.
template <MaskPattern kPattern>
constexpr int GetTimesByMask() {
    return kPattern == MaskPattern::P1111 ? 1 : kPattern <= MaskPattern::P1010 ? 2 : 4;
}

template <class T>
uint64_t GetScaleAddr(T* data) {
    return aicsim::scale_address(reinterpret_cast<uint64_t>(data));
}

// TMOV from ND to NZ, on the tiles' addresses.
template <class T, class Dst, class Src>
void TMovToVecNd2Nz(T* to, T* from, uint32_t rows, uint32_t cols, uint32_t source_rows) {
    const auto place = [cols](aicsim::TileBase& tile, T* address, uint32_t valid_rows) {
        tile.aicsim_assign(reinterpret_cast<uint64_t>(address));
        tile.aicsim_record.valid_rows = tile.RowMaskInternal = valid_rows;
        tile.aicsim_record.valid_cols = tile.ColMaskInternal = cols;
    };
    Dst dst;
    Src src;
    place(dst, to, rows);
    place(src, from, source_rows);
    TMOV(dst, src);
}

}  // namespace pto
