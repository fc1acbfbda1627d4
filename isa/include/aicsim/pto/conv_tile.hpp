// A feature map or filter of up to six dimensions in on-chip memory.
#pragma once

#include "aicsim/conv_record.hpp"
#include "aicsim/pto/shape.hpp"
#include "aicsim/pto/tile.hpp"

namespace aicsim {

#define AICSIM_CONV_PROPERTY(Name, field)               \
    auto Get##Name() const {                            \
        return aicsim_conv.field;                       \
    }                                                   \
    void Set##Name(decltype(aicsim_conv.field) value) { \
        aicsim_conv.field = value;                      \
    }

struct ConvTileBase : TileBase {
    mutable abi::ConvTile aicsim_conv;

    explicit ConvTileBase(const abi::Tile* declared) : TileBase(declared, 0, 0) { aicsim_is_conv = true; }

    int64_t GetShape(int dim) const {
        return dim >= 0 && dim < aicsim_conv.rank ? aicsim_conv.shape[dim] : -1;
    }

    uint8_t GetPadList(uint8_t side) const { return aicsim_conv.pad_list[side]; }
    void SetPadList(uint8_t side, uint8_t value) { aicsim_conv.pad_list[side] = value; }
    const uint8_t* GetPadListArray() const { return aicsim_conv.pad_list; }
    void SetPadListArray(const uint8_t* values) {
        for (uint8_t& side : aicsim_conv.pad_list) side = *values++;
    }

    AICSIM_CONV_PROPERTY(FmapH, fmap_h)
    AICSIM_CONV_PROPERTY(FmapW, fmap_w)
    AICSIM_CONV_PROPERTY(FilterH, filter_h)
    AICSIM_CONV_PROPERTY(FilterW, filter_w)
    AICSIM_CONV_PROPERTY(DilationH, dilation_h)
    AICSIM_CONV_PROPERTY(DilationW, dilation_w)
    AICSIM_CONV_PROPERTY(StrideH, stride_h)
    AICSIM_CONV_PROPERTY(StrideW, stride_w)
    AICSIM_CONV_PROPERTY(ChannelSize, channel_size)
    AICSIM_CONV_PROPERTY(RepeatStride, repeat_stride)
    AICSIM_CONV_PROPERTY(RepeatTime, repeat_time)
    AICSIM_CONV_PROPERTY(RepeatMode, repeat_mode)
    AICSIM_CONV_PROPERTY(DstStride, dst_stride)
    AICSIM_CONV_PROPERTY(DstMposition, dst_m_position)
    AICSIM_CONV_PROPERTY(Transpose, transpose)
};

#undef AICSIM_CONV_PROPERTY

AICSIM_UNTRACED inline Operand::Operand(const TileBase& tile)
    : Operand(Kind::Tile, tile.aicsim_record.type, nullptr,
              reinterpret_cast<uint64_t>(&tile.aicsim_current())) {
    if (tile.aicsim_is_conv) {
        abi::ConvTile& conv = static_cast<const ConvTileBase&>(tile).aicsim_conv;
        conv.tile = tile.aicsim_record;
        *this = aicsim::object("ConvTile", &conv);
    }
}

}  // namespace aicsim

namespace pto {

template <int... kExtents>
struct ConvTileShape {
    static constexpr int totalDimCount = sizeof...(kExtents);
    static constexpr int dynamicDimCount = ((kExtents == DYNAMIC) + ...);
    static constexpr int64_t staticShape[aicsim::abi::kConvRank] = {kExtents...};
};

template <TileType kLocation, class Element, int kBufferSize, Layout kLayout, class ShapeOf>
struct ConvTile : aicsim::ConvTileBase {
    using DType = Element;
    using TileDType = Element*;
    using ShapeType = ShapeOf;
    static constexpr TileType Loc = kLocation;
    static constexpr int bufferSize = kBufferSize;
    static constexpr Layout layout = kLayout;
    static constexpr int totalDimCount = ShapeOf::totalDimCount;
    static constexpr int dynamicDimCount = ShapeOf::dynamicDimCount;
    static constexpr const int64_t (&staticShape)[aicsim::abi::kConvRank] = ShapeOf::staticShape;

    static constexpr aicsim::abi::Tile kAicsimDeclared = {aicsim::space_of(kLocation),
                                                          aicsim::kTypeOf<Element>,
                                                          aicsim::abi::Order::RowMajor,
                                                          aicsim::abi::Order::None,
                                                          0,
                                                          true,
                                                          false,
                                                          false,
                                                          TileConfig::fractalABSize,
                                                          1,
                                                          kBufferSize,
                                                          1,
                                                          kBufferSize,
                                                          0,
                                                          0,
                                                          0};

    template <class... Extents, std::enable_if_t<(std::is_integral_v<Extents> && ...), int> = 0>
    explicit ConvTile(Extents... dynamic) : ConvTileBase(&kAicsimDeclared) {
        aicsim_conv.layout = static_cast<uint8_t>(kLayout);
        aicsim_conv.rank = totalDimCount;
        SetDynamicShape(dynamic...);
    }

    template <class... Extents>
    void SetDynamicShape(Extents... dynamic) {
        static_assert(sizeof...(dynamic) == 0 || sizeof...(dynamic) == dynamicDimCount,
                      "give a value for each DYNAMIC dimension");
        const int64_t given[] = {static_cast<int64_t>(dynamic)..., 0};
        aicsim_fill_dimensions(aicsim_conv.shape, staticShape, totalDimCount, given, sizeof...(dynamic));
    }

    TileDType& data() { return reinterpret_cast<TileDType&>(aicsim_data); }
    DType GetPadValue() const { return aicsim::from_bits<DType>(aicsim_conv.pad_bits); }
    void SetPadValue(DType value) { aicsim_conv.pad_bits = aicsim::Operand(value).bits; }
};

template <class T>
struct is_conv_tile : std::is_base_of<aicsim::ConvTileBase, T> {};
template <class T>
inline constexpr bool is_conv_tile_v = is_conv_tile<T>::value;

}  // namespace pto
