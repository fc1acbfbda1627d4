#include "isa/sharing/fifo_data.hpp"

#include <fmt/format.h>

#include "isa/cube/fixpipe.hpp"

namespace aicsim::isa {
namespace {

using namespace fifo_operand;
using pto::TileSplitAxis;

constexpr int32_t kFractalBytes = 512;

const abi::FifoRing& ring_of(const FifoEnd& end) {
    return end.call().object<abi::FifoRing>(kRing);
}

uint64_t gm_slot(const FifoEnd& end) {
    return reinterpret_cast<uint64_t>(ring_of(end).GM_SLOT_BUFFER) + end.slot_offset();
}

uint64_t local_base(const FifoEnd& end, Space space) {
    return space == Space::Ub ? ring_of(end).C2V_CONSUMER_BUF : ring_of(end).V2C_CONSUMER_BUF;
}

uint64_t local_slot(const FifoEnd& end, Space space) {
    return local_base(end, space) + end.slot_offset() + end.state().entryOffset;
}

uint64_t bytes_of(const Tile& tile) {
    return static_cast<uint64_t>(int64_t{tile.rows} * tile.cols * tile.element_bytes());
}

// The cube core always has the whole slot.
TileSplitAxis own_split(const FifoEnd& end) {
    return end.on_cube() ? pto::TILE_NO_SPLIT : split_of(end.call());
}

// Where a core's `rows` by `cols` elements begin in the slot, and the slot's row length. In an odd split the
// first vector core has one row or column more.
std::pair<int64_t, int64_t> share_of(const FifoEnd& end, int64_t rows, int64_t cols) {
    const int64_t lane = end.call().integer(kLane);
    switch (own_split(end)) {
        case pto::TILE_UP_DOWN:
            return {lane * rows * cols, cols};
        case pto::TILE_LEFT_RIGHT:
            return {lane * cols, 2 * cols};
        case pto::TILE_UP_DOWN_ODD:
            return {lane * (rows + lane) * cols, cols};
        case pto::TILE_LEFT_RIGHT_ODD:
            return {lane * (cols + lane), 2 * cols + 2 * lane - 1};
        default:
            return {0, cols};
    }
}

Tensor share_in_gm(const FifoEnd& end, const Tile& tile) {
    const auto [first, row_length] = share_of(end, tile.valid_rows, tile.valid_cols);
    const uint64_t address = gm_slot(end) + end.state().entryOffset + first * tile.element_bytes();
    return matrix_for(tile, address, row_length, kEnd);
}

Region bytes_in(const Tensor& share) {
    const auto element = static_cast<int64_t>(size_of(share.type));
    return Region(Space::Gm, share.address, std::max<int64_t>(share.shape[4], 0) * element)
        .repeated(share.shape[3], share.stride[3] * element);
}

void tell_of_push(const FifoEnd& end, const Tensor& share) {
    FifoTileNotice notice = end.tile_notice();
    notice.in_slot = bytes_in(share);
    end.call().notify(notice);
}

void tell_of_pop(const FifoEnd& end, const Tile& before, uint64_t address) {
    FifoTileNotice notice = end.tile_notice();
    if (end.ring_is_in_gm()) notice.in_slot = bytes_in(share_in_gm(end, before));
    if (before.assigned_at != 0) notice.tile_before = {before.space, before.address, bytes_of(before)};
    notice.tile_now = {before.space, address, before.is_empty() ? 0 : bytes_of(before)};
    end.call().notify(notice);
}

void require_even_split(const FifoEnd& end) {
    if (split_of(end.call()) > pto::TILE_LEFT_RIGHT) end.call().unsupported("with an odd split on this end");
}

// pto-isa would signal, but move nothing.
void require_way_for_tiles(const FifoEnd& end) {
    if (end.shape().direction == pto::DIR_BOTH_GM) end.call().unsupported("of a tile with DIR_BOTH_GM");
}

void check_slot_holds(const FifoEnd& end, uint64_t bytes) {
    if (bytes <= end.shape().slot_bytes || end.shape().slots < 2) return;
    end.call().object_to(
        rule::kFifoProtocol,
        fmt::format("`{}` puts {} bytes into a slot of $0, whose SlotSize is {}, and so into the next "
                    "slot too",
                    end.call().mnemonic(), bytes, end.shape().slot_bytes),
        "raise SlotSize", Severity::Warning);
}

// The tile in the consumer's memory that a push writes.
Tile destination(const FifoEnd& end, const Tile& pushed, Space space) {
    Tile tile = pushed;
    tile.space = space;
    tile.order = abi::Order::RowMajor;
    tile.fractal_order = abi::Order::None;
    tile.fractal_bytes = kFractalBytes;
    tile.compact = 0;
    tile.pad = 0;
    tile.address = local_slot(end, space);
    tile.assigned_at = end.state().opened_at;
    tile.operand = kEnd;
    return tile;
}

void push_to_gm(const FifoEnd& end, const Tile& tile) {
    if (!end.on_cube()) require_even_split(end);
    const Tensor slot = share_in_gm(end, tile);
    tell_of_push(end, slot);
    const int sharers = own_split(end) == pto::TILE_NO_SPLIT ? 1 : 2;
    if (!tile.is_empty())
        check_slot_holds(end, tile.element_bytes() * tile.valid_rows * tile.valid_cols * sharers);
    if (end.on_cube() && end.shape().unit_flag)
        return lower_part(end.call(), "TSTORE", {slot, tile, pto::STPhase::Final});
    lower_part(end.call(), "TSTORE", {slot, tile});
}

void push_to_vectors(const FifoEnd& end, const Tile& result) {
    require_even_split(end);
    Tile share = destination(end, result, Space::Ub);
    auto mode = pto::AccToVecMode::SingleModeVec0;
    if (split_of(end.call()) == pto::TILE_UP_DOWN) {
        mode = pto::AccToVecMode::DualModeSplitM;
        share.rows /= 2;
        share.valid_rows /= 2;
    } else if (split_of(end.call()) == pto::TILE_LEFT_RIGHT) {
        mode = pto::AccToVecMode::DualModeSplitN;
        share.cols /= 2;
        share.valid_cols /= 2;
    }
    check_slot_holds(end, share.element_bytes() * share.valid_rows * share.cols);
    lower_part(end.call(), "TMOV", {share, result, mode});
}

void push_to_cube(const FifoEnd& end, const Tile& share) {
    require_even_split(end);
    Tile whole = destination(end, share, Space::L1);
    whole.order = share.order;
    whole.fractal_order = share.fractal_order;
    const int64_t lane = end.call().integer(kLane);
    int64_t row = 0;
    int64_t col = 0;
    if (split_of(end.call()) == pto::TILE_UP_DOWN) {
        row = lane * share.valid_rows;
        whole.rows *= 2;
        whole.valid_rows *= 2;
    } else if (split_of(end.call()) == pto::TILE_LEFT_RIGHT) {
        col = lane * share.valid_cols;
        whole.cols *= 2;
        whole.valid_cols *= 2;
    }
    lower_part(end.call(), "TINSERT", {whole, share, row, col});
}

// What SET_QUANT_SCALAR or SET_QUANT_VECTOR has left for the mode. A plain cast needs neither.
std::optional<Piece> scale_for(const Call& call, QuantMode_t mode) {
    if (mode == NoQuant || mode == F322F16 || mode == F322BF16) return std::nullopt;
    constexpr std::array kPerColumn{VQF322HIF8_PRE, VREQ8,          VDEQF16,
                                    VQF322FP8_PRE,  VQF322F32_PRE,  VQF322B8_PRE,
                                    VQF322F16_PRE,  VQF322BF16_PRE, VQS322BF16_PRE};
    const auto& registers = call.core().state<QuantRegisters>();
    const bool per_column = std::ranges::find(kPerColumn, mode) != kPerColumn.end();
    if (per_column && registers.table) {
        Piece table(*registers.table);
        table.place = kConversion;  // no operand that the user wrote
        return table;
    }
    if (!per_column && registers.word) return Piece(static_cast<int64_t>(*registers.word));
    call.unsupported(per_column ? "that quantises with no SET_QUANT_VECTOR before it"
                                : "that quantises with no SET_QUANT_SCALAR before it");
}

void push_converted(const FifoEnd& end, const Tile& result, const abi::FifoConversion& how) {
    const Call& call = end.call();
    if (how.clips_or_splits) call.unsupported("with a clipped ReLU or split channels");
    const std::optional<Piece> scale = scale_for(call, how.quantisation);
    const auto drain = [&](std::string_view name, const Piece& slot, const Piece& option) {
        if (scale) return lower_part(call, name, {slot, result, *scale, option, how.relu, how.phase});
        lower_part(call, name, {slot, result, option, how.relu, how.phase});
    };
    Tile slot = destination(end, result, Space::Ub);
    slot.type = how.type;
    if (end.ring_is_in_gm()) {
        if (how.layout != pto::LayoutMode_t::NZ2ND) call.unsupported("to a slot in GM that is not ND");
        tell_of_push(end, share_in_gm(end, slot));
        return drain("TSTORE", share_in_gm(end, slot), how.atomic);
    }
    if (how.layout != pto::LayoutMode_t::NZ2ND) slot.order = abi::Order::ColMajor;
    if (how.layout == pto::LayoutMode_t::NZ2NZ) slot.fractal_order = abi::Order::RowMajor;
    drain("TMOV", slot, static_cast<pto::AccToVecMode>(how.subblock));
}

}  // namespace

TileSplitAxis split_of(const Call& call) {
    return call.option("TileSplitAxis", pto::TILE_NO_SPLIT);
}

void push_tile(const FifoEnd& producer) {
    require_way_for_tiles(producer);
    const Call& call = producer.call();
    const Tile tile = call.tile(kData);
    if (tile.space != (producer.on_cube() ? Space::L0C : Space::Ub)) {
        call.object_to(rule::kInvalidInstruction,
                       fmt::format("a {} core cannot push $1, which lies in {}",
                                   name(call.core().info().kind), name(tile.space)),
                       "push an Acc tile from the cube core and a Vec tile from a vector core");
    } else if (call.is(kConversion, abi::Operand::Kind::Object)) {
        push_converted(producer, tile, call.object<const abi::FifoConversion>(kConversion));
    } else if (producer.ring_is_in_gm()) {
        push_to_gm(producer, tile);
    } else if (producer.on_cube()) {
        push_to_vectors(producer, tile);
    } else {
        push_to_cube(producer, tile);
    }
}

uint64_t pop_tile(const FifoEnd& consumer) {
    require_way_for_tiles(consumer);
    const Call& call = consumer.call();
    const abi::FifoShape& shape = consumer.shape();
    Tile tile = call.tile(kData);
    const bool staged = consumer.ring_is_in_gm();
    const uint64_t places = std::max(staged ? shape.local_slots : shape.slots, 1U);
    const uint64_t pitch =
        staged && call.target().cluster_shares_memories ? bytes_of(tile) : shape.slot_bytes;
    const uint64_t ring_end = local_base(consumer, tile.space) + (places - 1) * pitch + bytes_of(tile);
    if (ring_end > call.core().capacity(tile.space))
        consumer.tell(FifoNotice::Step::StagePastMemory, ring_end);
    const uint64_t address =
        staged ? local_base(consumer, tile.space) + consumer.state().tileIndex % places * pitch
               : local_slot(consumer, tile.space);
    tell_of_pop(consumer, tile, address);
    if (!staged) return address;

    tile.address = address;
    tile.is_view = false;
    tile.assigned_at = consumer.state().opened_at;
    lower_part(call, "TLOAD", {tile, share_in_gm(consumer, tile)});
    return tile.address;
}

uint64_t address_in_slot(const FifoEnd& end) {
    if (!end.ring_is_in_gm()) end.call().unsupported("of a GlobalTensor on a ring that is not in GM");
    if (!end.on_cube()) require_even_split(end);
    const Tensor part = end.call().tensor(kData);
    return gm_slot(end) + share_of(end, part.shape[3], part.shape[4]).first * size_of(part.type);
}

}  // namespace aicsim::isa
