// The instructions that only give a tile or tensor its address. They reach no pipe.
#pragma once

#include "aicsim/pto/declare.hpp"

namespace pto {

template <class...>
AICSIM_UNTRACED void TASSIGN(aicsim::TileBase& tile, uint64_t address) {
    tile.aicsim_assign(address);
}

template <size_t kAddress, class...>
AICSIM_UNTRACED void TASSIGN(aicsim::TileBase& tile) {
    tile.aicsim_assign(kAddress);
}

template <class Tensor, class T, std::enable_if_t<is_global_data_v<Tensor>, int> = 0>
AICSIM_UNTRACED void TASSIGN(Tensor& tensor, T* address) {
    static_assert(std::is_same_v<std::remove_cv_t<T>, typename Tensor::DType>,
                  "the pointer must have the tensor's element type");
    tensor.aicsim_record.address = reinterpret_cast<uint64_t>(address);
}

template <class Dst, class Src, class... Events>
AICSIM_UNTRACED RecordEvent TRESHAPE(Dst& dst, Src& src, Events&... events) {
    static_assert(Dst::Loc == Src::Loc, "TRESHAPE cannot change a tile's memory");
    static_assert(Dst::Numel * sizeof(typename Dst::DType) == Src::Numel * sizeof(typename Src::DType),
                  "TRESHAPE cannot change a tile's size in bytes");
    (events.Wait(), ...);
    dst.aicsim_assign(src.aicsim_data);
    dst.aicsim_record.is_view = true;
    return {};
}

template <class Dst, class Src, class... Events>
AICSIM_UNTRACED RecordEvent TSUBVIEW(Dst& dst, Src& src, uint16_t row, uint16_t col, Events&... events) {
    static_assert(Dst::Loc == Src::Loc, "TSUBVIEW cannot change a tile's memory");
    (events.Wait(), ...);
    dst.aicsim_assign(src.aicsim_data +
                      (row * Src::RowStride + col * Src::ColStride) * sizeof(typename Src::DType));
    dst.aicsim_record.is_view = true;
    return {};
}

template <class Dst, class Src, class... Events>
AICSIM_UNTRACED RecordEvent TGET_SCALE_ADDR(Dst& scales, Src& data, Events&... events) {
    (events.Wait(), ...);
    scales.aicsim_assign(aicsim::scale_address(data.aicsim_data));
    return {};
}

}  // namespace pto
