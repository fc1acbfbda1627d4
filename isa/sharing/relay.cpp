#include "isa/sharing/relay.hpp"

#include <fmt/format.h>

namespace aicsim::isa {
namespace {

// One call counts as one instruction, so the launch's own limit would not end a copy of an absurd shape.
constexpr double kMostChunks = 1 << 24;

}  // namespace

Tensor GmChunk::of(const Tensor& tensor) const {
    if (whole) return tensor;
    Tensor part = tensor;
    for (size_t axis = 0; axis < first.size(); ++axis) {
        part.address += static_cast<uint64_t>(first.at(axis) * tensor.stride[axis]) * size_of(tensor.type);
        part.shape[axis] = axis == 3 ? rows : axis == 4 ? cols : 1;
    }
    return part;
}

Tile GmChunk::in(const Tile& staging) const {
    if (whole || staging.static_valid_shape) return staging;
    Tile part = staging;
    part.valid_rows = static_cast<int32_t>(rows);
    part.valid_cols = static_cast<int32_t>(cols);
    return part;
}

void for_each_chunk(const Call& call, const Tensor& tensor, const Tile& staging,
                    const std::function<void(const GmChunk&)>& visit) {
    const auto& shape = tensor.shape;
    if (std::ranges::any_of(shape, [](int64_t size) { return size <= 0; })) return;
    if (staging.is_empty()) {
        return call.object_to(rule::kInvalidInstruction,
                              fmt::format("`{}` cannot stage through ${}, whose valid shape is empty",
                                          call.mnemonic(), staging.operand));
    }
    const std::array<int64_t, abi::kTensorRank> steps{1, 1, 1, staging.valid_rows, staging.valid_cols};
    double chunks = 1;
    for (size_t axis = 0; axis < steps.size(); ++axis)
        chunks *= static_cast<double>(divide_up(shape[axis], steps.at(axis)));
    if (chunks > kMostChunks) call.unsupported("in more than 16 million chunks");
    if (shape[0] * shape[1] * shape[2] <= staging.valid_rows / shape[3] && shape[4] <= staging.valid_cols) {
        return visit({.whole = true});
    }
    for (GmChunk chunk; chunk.first[0] < shape[0];) {
        chunk.rows = std::min(steps[3], shape[3] - chunk.first[3]);
        chunk.cols = std::min(steps[4], shape[4] - chunk.first[4]);
        visit(chunk);
        for (size_t axis = steps.size() - 1;
             (chunk.first.at(axis) += steps.at(axis)) >= shape[axis] && axis > 0; --axis) {
            chunk.first.at(axis) = 0;
        }
    }
}

Relay::Loaded Relay::load(const Tensor& source, const GmChunk& chunk, size_t buffer) const {
    const Loaded loaded{chunk.in(staging_[buffer]), chunk, options_.first_event + static_cast<int>(buffer)};
    lower_part(call_, "TLOAD", {loaded.tile, chunk.of(source)});
    emit_hidden_set(call_, Pipe::Mte2, Pipe::Mte3, loaded.event);
    return loaded;
}

void Relay::store(const std::vector<Tensor>& destinations, const Loaded& loaded) const {
    emit_hidden_wait(call_, Pipe::Mte2, Pipe::Mte3, loaded.event);
    if (options_.drains) call_.emit_hidden_barrier_all();
    for (const Tensor& destination : destinations) {
        if (options_.atomic == pto::AtomicType::AtomicNone) {
            lower_part(call_, "TSTORE", {loaded.chunk.of(destination), loaded.tile});
        } else {
            lower_part(call_, "TSTORE", {loaded.chunk.of(destination), loaded.tile, options_.atomic});
        }
    }
}

void Relay::copy(const std::vector<Tensor>& destinations, const Tensor& source) {
    std::optional<Loaded> pending;
    size_t chunks = 0;
    const auto finish = [&](const Loaded& loaded) {
        call_.emit_hidden_flag_pair(Pipe::Mte3, Pipe::Mte2, loaded.event);
    };
    for_each_chunk(call_, source, staging_.front(), [&](const GmChunk& chunk) {
        const bool overlaps = staging_.size() > 1;
        if (pending) store(destinations, *pending);
        if (pending && !overlaps) finish(*pending);
        const Loaded next = load(source, chunk, chunks++ % staging_.size());
        if (pending && overlaps) finish(*pending);
        pending = next;
    });
    if (!pending) return;
    store(destinations, *pending);
    finish(*pending);
}

std::vector<Tile> tiles_from(const Call& call, size_t first) {
    std::vector<Tile> tiles{call.tile(first)};
    while (call.is_tile(++first)) tiles.push_back(call.tile(first));
    return tiles;
}

}  // namespace aicsim::isa
