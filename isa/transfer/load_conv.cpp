// TLOAD of a feature map or a filter. The last dimension of every tile layout here is one block of channels.
#include "isa/transfer/blocking.hpp"
#include "isa/transfer/bursts.hpp"
#include "isa/transfer/conv_tile.hpp"
#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

using pto::Layout;

class ConvLoad {
public:
    ConvLoad(const ConvTile& tile, const Tensor& tensor)
        : tile_(tile), tensor_(tensor), element_bytes_(bytes_of(tensor.type, 1)) {}

    // Rows of blocks, along the tile's dimension `row_axis`, under the tensor's strides from `first_stride`
    // on.
    [[nodiscard]] Runs unchanged(int row_axis, int64_t row_blocks, int first_stride) const {
        Runs runs{.bytes = row_blocks * kBlock};
        int64_t step = runs.bytes;
        for (int axis = row_axis; axis >= 0; --axis) {
            runs.loops.push_back({tile_.shape[axis], step, stride(first_stride + axis)});
            step *= tile_.shape[axis];
        }
        return runs;
    }

    [[nodiscard]] Blocking nhwc_to_map() const {
        const auto& to = tile_.shape;
        const int64_t plane = to[2] * to[3] * kBlock;
        return {element_bytes_,
                size(4),
                element_bytes_,
                plane,
                {{size(3), kBlock, stride(3)},
                 {size(2), to[3] * kBlock, stride(2)},
                 {to[0], to[1] * plane, stride(1)}}};
    }

    [[nodiscard]] Blocking nchw_to_map() const {
        const auto& to = tile_.shape;
        const int64_t plane = to[2] * to[3] * kBlock;
        return {element_bytes_,
                size(2),
                stride(2),
                plane,
                {{size(4), kBlock, element_bytes_},
                 {size(3), to[3] * kBlock, stride(3)},
                 {to[0], to[1] * plane, stride(1)}}};
    }

    [[nodiscard]] Blocking ncdhw_to_map() const {
        const auto& to = tile_.shape;
        const int64_t plane = to[3] * to[4] * kBlock;
        return {element_bytes_,
                size(1),
                stride(1),
                plane,
                {{size(4), kBlock, element_bytes_},
                 {size(3), to[4] * kBlock, stride(3)},
                 {size(2), to[2] * plane, stride(2)},
                 {to[0], to[1] * to[2] * plane, stride(0)}}};
    }

    // The tensor has the output channels on `axis`, then the input channels, then `taps` adjacent weights.
    [[nodiscard]] Blocking to_filter(int axis, int64_t taps) const {
        const int64_t tap_step = tile_.shape[1] * tile_.shape[2] * kBlock;
        const int64_t blocks = std::max<int64_t>(divide_up(size(axis + 1), block_elements(tensor_.type)), 1);
        return {element_bytes_,
                size(axis + 1),
                stride(axis + 1),
                tile_.shape[0] / blocks * tap_step,
                {{taps, tap_step, element_bytes_}, {size(axis), kBlock, stride(axis)}}};
    }

private:
    [[nodiscard]] int64_t size(int axis) const { return tensor_.shape[axis]; }
    [[nodiscard]] int64_t stride(int axis) const { return tensor_.stride[axis] * element_bytes_; }

    const ConvTile& tile_;
    const Tensor& tensor_;
    int64_t element_bytes_;
};

std::optional<Runs> unchanged_runs(Arch arch, const ConvTile& tile, const Tensor& tensor) {
    const Layout layout = tile.arrangement();
    if (layout != layout_of(tensor)) return std::nullopt;
    const ConvLoad load(tile, tensor);
    const bool is_filter = layout == Layout::FRACTAL_Z ||
                           (layout == Layout::FRACTAL_Z_3D && !architecture_of(arch).load_converts_layouts);
    if (is_filter && tile.rank == 4) return load.unchanged(0, tile.shape[1] * tile.shape[2], 1);
    if (is_filter || layout == Layout::NC1HWC0) return load.unchanged(2, tile.shape[3], 0);
    if (layout == Layout::NDC1HWC0 && !architecture_of(arch).load_converts_layouts)
        return load.unchanged(3, tile.shape[4], 0);
    return std::nullopt;
}

std::optional<Blocking> conversion(const ConvTile& tile, const Tensor& tensor) {
    const ConvLoad load(tile, tensor);
    const auto is = [&](Layout from, Layout to) {
        return layout_of(tensor) == from && tile.arrangement() == to;
    };
    if (is(Layout::NHWC, Layout::NC1HWC0)) return load.nhwc_to_map();
    if (is(Layout::NCHW, Layout::NC1HWC0)) return load.nchw_to_map();
    if (is(Layout::NCDHW, Layout::NDC1HWC0)) return load.ncdhw_to_map();
    if (is(Layout::NCHW, Layout::FRACTAL_Z)) return load.to_filter(1, tensor.stride[2]);
    if (is(Layout::NCDHW, Layout::FRACTAL_Z_3D)) return load.to_filter(0, tensor.stride[2] * tensor.shape[2]);
    return std::nullopt;
}

}  // namespace

void load_conv_tile(const Call& call, const ConvTile& tile, const Tensor& tensor) {
    const Tile buffer = tile.buffer();
    require(buffer.space == Space::L1 && buffer.element_bytes() <= 4,
            "loads a ConvTile only in L1 and with elements of up to 4 bytes");
    require_movable(call, buffer, tensor);
    if (call.target().cluster_shares_memories && is_left_to_the_cube(call)) return;
    Transfer transfer(buffer, tensor);
    if (const auto runs = unchanged_runs(call.arch(), tile, tensor)) {
        transfer.copy(*runs);
    } else {
        const auto blocking = conversion(tile, tensor);
        require(blocking && call.target().load_converts_layouts,
                "cannot load the {} tensor $1 into the {} tile $0", name(layout_of(tensor)),
                name(tile.arrangement()));
        blocking->copy_and_pad(transfer);
    }
    transfer.emit(call, Pipe::Mte2);
}

}  // namespace aicsim::isa
