// Copies from GM to GM through UB, a chunk at a time.
#pragma once

#include <optional>
#include <vector>

#include "isa/sharing/parts.hpp"

namespace aicsim::isa {

// A block of the last two dimensions of a tensor, or the whole tensor if it fits the staging tile.
struct GmChunk {
    std::array<int64_t, abi::kTensorRank> first{};
    int64_t rows = 0, cols = 0;
    bool whole = false;

    [[nodiscard]] Tensor of(const Tensor& tensor) const;
    [[nodiscard]] Tile in(const Tile& staging) const;
};

void for_each_chunk(const Call& call, const Tensor& tensor, const Tile& staging,
                    const std::function<void(const GmChunk&)>& visit);

// With two staging tiles, the store of one chunk overlaps the load of the next.
class Relay {
public:
    struct Options {
        bool drains = false;  // PIPE_ALL between a load and its store
        pto::AtomicType atomic = pto::AtomicType::AtomicNone;
        int first_event = 0;
    };

    Relay(const Call& call, std::vector<Tile> staging, Options options)
        : call_(call), staging_(std::move(staging)), options_(options) {}

    void copy(const std::vector<Tensor>& destinations, const Tensor& source);

private:
    struct Loaded {
        Tile tile;
        GmChunk chunk;
        int event;
    };

    Loaded load(const Tensor& source, const GmChunk& chunk, size_t buffer) const;
    void store(const std::vector<Tensor>& destinations, const Loaded& loaded) const;

    const Call& call_;
    std::vector<Tile> staging_;
    Options options_;
};

// The tiles among the call's operands, from `first` on.
std::vector<Tile> tiles_from(const Call& call, size_t first);

}  // namespace aicsim::isa
