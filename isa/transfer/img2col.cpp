// TIMG2COL unfolds a feature map in L1 into the left factor of a convolution: a row for each output pixel,
// and a block of columns for each block of channels and tap of the filter.
#include <memory>
#include <vector>

#include "isa/numbers/runs.hpp"
#include "isa/registry.hpp"
#include "isa/transfer/conv_tile.hpp"
#include "isa/transfer/img2col_registers.hpp"
#include "isa/transfer/place.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/transfer/runs.hpp"

namespace aicsim::isa {
namespace {

using Mode = pto::SetFmatrixMode;
using FeatureMap = Img2ColRegisters::FeatureMap;

Mode mode_of(const Call& call) {
    return call.option("SetFmatrixMode", Mode::FMATRIX_A_MANUAL);
}

bool is_automatic(Mode mode) {
    return mode == Mode::FMATRIX_A_AUTO || mode == Mode::FMATRIX_B_AUTO;
}

size_t map_set(const Call& call) {
    return mode_of(call) == Mode::FMATRIX_B_AUTO || mode_of(call) == Mode::FMATRIX_B_MANUAL ? 1 : 0;
}

size_t other_set(const Call& call) {
    return call.target().has_second_img2col_set ? map_set(call) : 0;
}

void set_map(const Call& call, const ConvTile& tile) {
    const auto& pads = tile.pad_list;
    call.core().state<Img2ColRegisters>().maps.at(map_set(call)) = {tile.fmap_h, tile.fmap_w, pads[0],
                                                                    pads[1],     pads[2],     pads[3]};
}

void set_repeat(const Call& call, const ConvTile& tile) {
    call.core().state<Img2ColRegisters>().repeats.at(other_set(call)) = {tile.repeat_time, tile.dst_stride,
                                                                         tile.dst_m_position};
}

void set_padding(const Call& call, const ConvTile& tile) {
    call.core().state<Img2ColRegisters>().pad_bits.at(other_set(call)) = tile.pad_bits;
}

// In the automatic modes it is TIMG2COL that sets the registers.
template <void (*kSet)(const Call&, const ConvTile&)>
void lower_setting(Call& call) {
    if (!is_automatic(mode_of(call))) kSet(call, conv_tile(call, 0));
}

int64_t outputs_along(int64_t padded, int64_t taps, int64_t dilation, int64_t stride) {
    const int64_t reach = dilation * (taps - 1) + 1;
    return padded < reach ? 0 : (padded - reach) / stride + 1;
}

// The offset of the block that belongs at an output pixel and a block of columns; none in the padding.
std::optional<int64_t> source_of(const ConvTile& tile, const FeatureMap& map, int64_t pixel, int64_t block) {
    const int64_t width =
        outputs_along(map.left + map.width + map.right, tile.filter_w, tile.dilation_w, tile.stride_w);
    const int64_t taps = int64_t{tile.filter_h} * tile.filter_w;
    const int64_t channels = block / taps;
    if (width == 0 || channels * block_elements(tile.tile.type) >= tile.channel_size) return std::nullopt;
    const int64_t y =
        pixel / width * tile.stride_h + block % taps / tile.filter_w * tile.dilation_h - map.top;
    const int64_t x = pixel % width * tile.stride_w + block % tile.filter_w * tile.dilation_w - map.left;
    if (y < 0 || y >= map.height || x < 0 || x >= map.width) return std::nullopt;
    return ((channels * map.height + y) * map.width + x) * kBlock;
}

struct Unfolding {
    struct Block {
        int64_t to;
        std::optional<int64_t> from;
    };

    Place to;
    Place from;
    int64_t rows;
    int64_t width;  // in blocks
    // From one fractal to the next, down and across.
    int64_t row_step;
    int64_t block_step;
    uint64_t pad_bits = 0;
    std::vector<Block> blocks;

    void find_sources(const ConvTile& tile, const FeatureMap& map, int64_t first_pixel, int64_t first_block) {
        for (int64_t row = 0; row < rows; ++row) {
            const int64_t start = row / kFractalRows * row_step + row % kFractalRows * kBlock;
            for (int64_t block = 0; block < width; ++block) {
                blocks.push_back({start + block * block_step,
                                  source_of(tile, map, first_pixel + row, first_block + block)});
            }
        }
    }

    void wrap_sources_at(int64_t boundary) {
        const auto start = static_cast<int64_t>(from.address);
        require(start < boundary, "starts at {:#x} in L1, past the boundary {:#x}", start, boundary);
        for (Block& block : blocks) {
            if (block.from) block.from = (start + *block.from) % boundary - start;
        }
    }

    void declare_writes(Instruction& instruction) const {
        const auto write = [&](int64_t offset, int64_t bytes, int64_t count, Access::Role role) {
            to.declare(instruction,
                       to.run(offset, bytes).repeated(count, row_step).repeated(width, block_step),
                       Access::Kind::Write, role);
        };
        const int64_t whole = rows / kFractalRows;
        const int64_t ragged = rows % kFractalRows * kBlock;
        write(0, kFractalBytes, whole, Access::Role::Data);
        if (ragged == 0) return;
        write(whole * row_step, ragged, 1, Access::Role::Data);
        write(whole * row_step + ragged, kFractalBytes - ragged, 1, Access::Role::Padding);
    }

    void declare_reads(Instruction& instruction) const {
        std::vector<int64_t> offsets;
        for (const Block& block : blocks) {
            if (block.from) offsets.push_back(*block.from);
        }
        std::ranges::sort(offsets);
        for (size_t first = 0, last = 0; first < offsets.size(); first = ++last) {
            while (last + 1 < offsets.size() && offsets[last + 1] <= offsets[last] + kBlock) ++last;
            from.declare(instruction, from.run(offsets[first], offsets[last] + kBlock - offsets[first]),
                         Access::Kind::Read);
        }
    }

    void execute(const Memory& memory) const {
        for (const Block& block : blocks) {
            std::byte* target = memory.at(to.space, to.plus(block.to).address);
            if (block.from) {
                std::memcpy(target, memory.at(from.space, from.plus(*block.from).address), kBlock);
            } else {
                fill_run(to.type, target, pad_bits, kBlock / size_of(to.type));
            }
        }
    }

    void propagate(Definedness& definedness) const {
        for (const Block& block : blocks) {
            if (block.from) copy_definedness(definedness, {block.to, *block.from, kBlock}, to, from);
        }
    }
};

void check_operands(const Call& call, const Tile& to, const ConvTile& from) {
    require(to.space == Space::L0A && from.tile.space == Space::L1,
            "moves from a Mat ConvTile to a Left tile");
    require(from.arrangement() == pto::Layout::NC1HWC0 || from.arrangement() == pto::Layout::NDC1HWC0,
            "needs $1 to be NC1HWC0 or NDC1HWC0, but it is {}", name(from.arrangement()));
    require(to.type == from.tile.type, "cannot convert the {} of $1 to the {} of $0", name(from.tile.type),
            name(to.type));
    require(from.stride_h > 0 && from.stride_w > 0 && from.filter_h > 0 && from.filter_w > 0,
            "needs the strides and the filter size of $1 to be at least 1");
    require_valid_shape(to);
    require(to.valid_rows <= to.rows && to.valid_cols <= to.cols, "cannot take a valid shape larger than $0");
    if (from.transpose) call.unsupported("with a transposed result");
    if (from.channel_size % block_elements(to.type) != 0)
        call.unsupported("with a part of a block of channels");
}

Unfolding empty_unfolding(const Call& call, const Tile& to, const ConvTile& from,
                          const Img2ColRegisters::Repeat& repeat) {
    const int64_t width = divide_up<int64_t>(to.valid_cols, block_elements(to.type));
    if (call.target().left_factor_is_by_rows)
        return {to, from.buffer(), to.valid_rows, width, width * kFractalBytes, kFractalBytes};
    require(width <= 1 || repeat.column_pitch > 0, "finds no DstStride; SET_IMG2COL_RPT sets it");
    return {Place(to).plus(repeat.first_row * kFractalBytes),
            from.buffer(),
            to.valid_rows,
            width,
            kFractalBytes,
            repeat.column_pitch * kFractalBytes};
}

void lower_img2col(Call& call) {
    const Tile to = call.tile(0);
    const ConvTile from = conv_tile(call, 1);
    check_operands(call, to, from);
    if (is_automatic(mode_of(call))) {
        for (const auto set : {set_map, set_repeat, set_padding}) set(call, from);
    }
    const auto& registers = call.core().state<Img2ColRegisters>();
    const FeatureMap& map = registers.maps.at(map_set(call));
    const auto& repeat = registers.repeats.at(other_set(call));
    require(map.height > 0 && map.width > 0, "finds no size of the feature map; SETFMATRIX sets it");
    if (repeat.times != 1) call.unsupported("with repeats");

    const auto unfolding = std::make_shared<Unfolding>(empty_unfolding(call, to, from, repeat));
    unfolding->pad_bits = registers.pad_bits.at(other_set(call));
    unfolding->find_sources(from, map, call.integer(2), call.integer(3) / block_elements(to.type));
    if (registers.l1_boundary != 0) unfolding->wrap_sources_at(registers.l1_boundary);

    Instruction instruction{.pipe = Pipe::Mte1};
    unfolding->declare_reads(instruction);
    unfolding->declare_writes(instruction);
    const int64_t bytes = round_up(unfolding->rows, kFractalRows) * unfolding->width * kBlock;
    instruction.work = TransferWork{Space::L1, Space::L0A, static_cast<uint64_t>(bytes), 1, 1, true};
    instruction.execute = [unfolding](const Memory& memory) { unfolding->execute(memory); };
    instruction.propagate = [unfolding](const Memory&, Definedness& state) { unfolding->propagate(state); };
    call.emit(std::move(instruction));
}

constexpr auto kQuery = Lowering::Kind::Query;

const Registration kRegistered{
    {"TIMG2COL", rejecting<lower_img2col>},
    {"SETFMATRIX", rejecting<lower_setting<set_map>>, kQuery},
    {"SET_IMG2COL_RPT", rejecting<lower_setting<set_repeat>>, kQuery},
    {"SET_IMG2COL_PADDING", rejecting<lower_setting<set_padding>>, kQuery},
};

}  // namespace
}  // namespace aicsim::isa
