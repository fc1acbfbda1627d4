// A ConvTile as its lowering sees it: an Object with the label "ConvTile".
#pragma once

#include "aicsim/abi.hpp"

namespace aicsim::abi {

inline constexpr int kConvRank = 6;

struct ConvTile {
    Tile tile{};         // one row of as many elements as the buffer holds
    uint8_t layout = 0;  // pto::Layout
    int32_t rank = 0;
    int64_t shape[kConvRank] = {};
    uint64_t pad_bits = 0;
    uint8_t pad_list[4] = {};  // left, right, top, bottom
    uint16_t fmap_h = 0, fmap_w = 0;
    uint16_t filter_h = 1, filter_w = 1;
    uint8_t dilation_h = 1, dilation_w = 1;
    uint8_t stride_h = 1, stride_w = 1;
    uint16_t channel_size = 0;
    uint16_t repeat_stride = 0;
    uint8_t repeat_time = 1, repeat_mode = 0;
    uint16_t dst_stride = 0, dst_m_position = 0;  // a5
    bool transpose = false;
};

}  // namespace aicsim::abi
