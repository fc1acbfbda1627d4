// Tiles that hold a feature map or a filter.
#pragma once

#include "aicsim/conv_record.hpp"
#include "isa/transfer/layout.hpp"

namespace aicsim::isa {

struct ConvTile : abi::ConvTile {
    int operand = -1;

    // Its buffer, as one row.
    [[nodiscard]] Tile buffer() const { return {tile, operand}; }
    [[nodiscard]] pto::Layout arrangement() const { return static_cast<pto::Layout>(layout); }
    [[nodiscard]] bool is_filter() const {
        return arrangement() == pto::Layout::FRACTAL_Z || arrangement() == pto::Layout::FRACTAL_Z_3D;
    }
    [[nodiscard]] int64_t elements() const;
};

inline bool is_conv_tile(const Call& call, size_t index) {
    return call.is(index, abi::Operand::Kind::Object);
}

ConvTile conv_tile(const Call& call, size_t index);

// The filter as the ZN matrix that it is: k by output channels.
Tile filter_matrix(const ConvTile& filter);

void load_conv_tile(const Call& call, const ConvTile& tile, const Tensor& tensor);

}  // namespace aicsim::isa
