// TPUT, TGET and the collectives. One core does all the work, by loads and stores to the other ranks' GM, so
// they run on one device wherever the addresses are its own.
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "isa/sharing/relay.hpp"

namespace aicsim::isa {
namespace {

constexpr size_t kGroup = 0, kOwn = 1, kFirstTile = 2;
constexpr size_t kRowAxis = 3;

void lower_get(Call& call) {
    Relay(call, tiles_from(call, kFirstTile), {.drains = true}).copy({call.tensor(0)}, call.tensor(1));
}

// Only a put of a single chunk through a single tile goes without PIPE_ALL.
void lower_put(Call& call) {
    std::vector<Tile> staging = tiles_from(call, kFirstTile);
    const Tensor source = call.tensor(1);
    const int64_t rows = source.shape[0] * source.shape[1] * source.shape[2] * source.shape[kRowAxis];
    const bool drains =
        staging.size() > 1 || rows > staging[0].valid_rows || source.shape[4] > staging[0].valid_cols;
    const auto atomic = call.option("AtomicType", pto::AtomicType::AtomicNone);
    Relay(call, std::move(staging), {.drains = drains, .atomic = atomic}).copy({call.tensor(0)}, source);
}

// Empty, after an objection, if the group is not valid.
std::vector<Tensor> ranks_of(const Call& call) {
    if (call.option("CollEngine", pto::comm::CollEngine::AIV) != pto::comm::CollEngine::AIV)
        call.unsupported("on the CCU");
    const auto& group = call.object<const abi::RankGroup>(kGroup);
    std::vector<Tensor> ranks;
    if (group.tensors == nullptr || group.root < 0 || group.root >= group.ranks) {
        call.object_to(rule::kInvalidInstruction,
                       fmt::format("$0 has {} ranks and the root {}", group.ranks, group.root),
                       "give the group its tensors, and a root from 0 to one less than their number");
        return ranks;
    }
    for (const abi::Tensor& tensor : std::span(group.tensors, group.ranks)) ranks.push_back({tensor, kGroup});
    return ranks;
}

// The root's tensor holds the rows of all ranks, one rank after the other.
Tensor rows_of_rank(const Call& call, const Tensor& like, size_t rank) {
    Tensor part = call.tensor(kOwn);
    std::ranges::copy(like.shape, part.shape);
    part.address +=
        rank * static_cast<uint64_t>(like.shape[kRowAxis] * part.stride[kRowAxis]) * size_of(part.type);
    return part;
}

void lower_gather(Call& call) {
    Relay relay(call, tiles_from(call, kFirstTile), {});
    const std::vector<Tensor> ranks = ranks_of(call);
    for (size_t i = 0; i < ranks.size(); ++i) relay.copy({rows_of_rank(call, ranks[0], i)}, ranks[i]);
}

void lower_scatter(Call& call) {
    Relay relay(call, tiles_from(call, kFirstTile), {});
    const std::vector<Tensor> ranks = ranks_of(call);
    for (size_t i = 0; i < ranks.size(); ++i) relay.copy({ranks[i]}, rows_of_rank(call, ranks[0], i));
}

void lower_broadcast(Call& call) {
    Relay(call, tiles_from(call, kFirstTile), {}).copy(ranks_of(call), call.tensor(kOwn));
}

// The root's values come first, then those of the others in order of rank.
void lower_reduce(Call& call) {
    std::vector<Tensor> ranks = ranks_of(call);
    if (ranks.empty()) return;
    const auto root = ranks.begin() + call.object<const abi::RankGroup>(kGroup).root;
    std::rotate(ranks.begin(), root, root + 1);
    constexpr std::array kOperations{"TADD", "TMAX", "TMIN"};
    const char* const operation = kOperations.at(call.option("ReduceOp", size_t{0}));
    const std::vector<Tile> tiles = tiles_from(call, kFirstTile);
    const Pipe last_writer = ranks.size() > 1 ? Pipe::V : Pipe::Mte2;

    for_each_chunk(call, ranks[0], tiles[0], [&](const GmChunk& chunk) {
        const Tile total = chunk.in(tiles[0]);
        lower_part(call, "TLOAD", {total, chunk.of(ranks[0])});
        if (ranks.size() > 1) call.emit_hidden_flag_pair(Pipe::Mte2, Pipe::V);
        for (size_t i = 1; i < ranks.size(); ++i) {
            const Tile received = chunk.in(tiles[1 + (i - 1) % (tiles.size() - 1)]);
            lower_part(call, "TLOAD", {received, chunk.of(ranks[i])});
            call.emit_hidden_flag_pair(Pipe::Mte2, Pipe::V, 1);
            lower_part(call, operation, {total, total, received});
            call.emit_hidden_flag_pair(Pipe::V, Pipe::Mte2);
        }
        call.emit_hidden_flag_pair(last_writer, Pipe::Mte3);
        lower_part(call, "TSTORE", {chunk.of(call.tensor(kOwn)), total});
        call.emit_hidden_flag_pair(Pipe::Mte3, Pipe::Mte2);
    });
}

const Registration kRegistered{
    {"TGET", lower_get},
    {"TPUT", lower_put},
    {"comm::TGATHER", lower_gather},
    {"comm::TSCATTER", lower_scatter},
    {"comm::TBROADCAST", lower_broadcast},
    {"comm::TREDUCE", lower_reduce},
};

}  // namespace
}  // namespace aicsim::isa
