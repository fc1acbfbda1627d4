// Tells whether two launches make the same calls, without keeping them.
#pragma once

#include <boost/container_hash/hash.hpp>

#include "models/execution/call_tap.hpp"

namespace aicsim::sim {

// The calls that a kernel makes, in brief. The values of floats are left out, since no finding turns on them.
struct CallSummary {
    uint64_t count = 0;
    uint64_t count_on_data = 0;
    uint64_t hash = 0;
    uint64_t placement = 0;         // a hash of the tiles' addresses and the event ids
    uint64_t first_two_blocks = 0;  // a hash of their calls
    bool blocks_differ = false;     // another does other things than the first
    bool reads_block_index = false;
    bool is_whole = true;  // no call took a record, such as a TPipe, whose contents no hash covers
};

class CallHasher : public models::CallTap {
public:
    using CallTap::CallTap;

    void on_call(const isa::CoreInfo& core, const isa::Lowering& lowering,
                 std::span<const abi::Operand> operands) override {
        summary_.reads_block_index |= &lowering == block_index_;
        // What Ascend C tells of its queues holds addresses on each core's own stack.
        if (lowering.kind == isa::Lowering::Kind::Query &&
            (operands.empty() || lowering.name.starts_with("ascend_c.")))
            return;
        ++summary_.count;
        CoreHashes& hashes = of(core);
        boost::hash_combine(hashes.calls, &lowering);
        bool has_data = false;
        for (const abi::Operand& operand : operands) {
            has_data |= add(operand, hashes);
            summary_.is_whole &= operand.kind != abi::Operand::Kind::Object;
        }
        summary_.count_on_data += has_data ? 1 : 0;
        // A call that names no data has only pipes, ids and modes for operands.
        for (const abi::Operand& operand : operands.first(has_data ? 0 : operands.size()))
            boost::hash_combine(hashes.placement, operand.bits);
    }

    void on_access(const isa::CoreInfo& core, uint64_t address) override {
        ++summary_.count;
        boost::hash_combine(of(core).calls, address);
    }

    [[nodiscard]] size_t cores() const { return cores_.size(); }

    CallSummary finish(isa::LaunchKind kind, int blocks) {
        const auto per_block = static_cast<size_t>(isa::cores_per_block(kind));
        cores_.resize(std::max(cores_.size(), per_block * std::min(blocks, 3)));
        for (size_t core = 0; core < cores_.size(); ++core) {
            boost::hash_combine(summary_.hash, cores_[core].calls);
            boost::hash_combine(summary_.placement, cores_[core].placement);
            if (core < 2 * per_block) summary_.first_two_blocks = summary_.hash;
            summary_.blocks_differ |= cores_[core].calls != cores_[core % per_block].calls;
        }
        return summary_;
    }

private:
    struct CoreHashes {
        size_t calls = 0, placement = 0;
    };

    CoreHashes& of(const isa::CoreInfo& core) {
        const size_t in_block = core.launch == isa::LaunchKind::Mixed && core.kind == isa::CoreKind::Vector
                                    ? 1 + core.subblock
                                    : 0;
        const size_t index = static_cast<size_t>(core.block) * isa::cores_per_block(core.launch) + in_block;
        if (index >= cores_.size()) cores_.resize(index + 1);
        return cores_[index];
    }

    // Returns whether the operand names data.
    static bool add(const abi::Operand& operand, CoreHashes& hashes) {
        using Kind = abi::Operand::Kind;
        if (operand.kind == Kind::Tile) {
            const abi::Tile& tile = *operand.tile;
            boost::hash_combine(hashes.calls, std::tuple(tile.address, tile.rows, tile.cols, tile.valid_rows,
                                                         tile.valid_cols, isa::index_of(tile.type)));
            boost::hash_combine(hashes.placement, tile.address);
        } else if (operand.kind == Kind::Tensor) {
            boost::hash_combine(hashes.calls, operand.tensor->address);
            boost::hash_combine(hashes.calls, operand.tensor->shape);
            boost::hash_combine(hashes.calls, operand.tensor->stride);
        } else if (operand.kind != Kind::Object &&
                   (operand.kind != Kind::Scalar || !isa::is_float(operand.type))) {
            boost::hash_combine(hashes.calls, operand.bits);
        }
        return operand.kind != Kind::Scalar && operand.kind != Kind::Option;
    }

    const isa::Lowering* block_index_ = isa::find_lowering("get_block_idx");
    std::vector<CoreHashes> cores_;
    CallSummary summary_;
};

}  // namespace aicsim::sim
