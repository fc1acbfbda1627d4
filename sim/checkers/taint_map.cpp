#include "sim/checkers/taint_map.hpp"

namespace aicsim::sim {

using isa::kBlockBytes;
using isa::Taint;

void TaintMap::reserve(uint64_t capacity) {
    if (blocks_.empty()) blocks_.assign(isa::divide_up(capacity, kBlockBytes), kNeverWritten);
}

Taint TaintMap::find(uint64_t address, uint64_t bytes) const {
    const uint64_t end = std::min(address + bytes, blocks_.size() * kBlockBytes);
    if (address >= end) return 0;
    const uint64_t first = address / kBlockBytes;
    const uint64_t count = isa::divide_up(end, kBlockBytes) - first;
    // A stretch that equals itself shifted by one is all alike, and memcmp sees that fastest.
    if (blocks_[first] == 0 &&
        std::memcmp(&blocks_[first], &blocks_[first] + 1, (count - 1) * sizeof(Taint)) == 0)
        return 0;

    for (uint64_t block = first; block < first + count; ++block) {
        if (blocks_[block] == 0) continue;
        if (blocks_[block] != kMixed) return blocks_[block];
        const uint64_t stop = std::min(end, (block + 1) * kBlockBytes);
        for (uint64_t byte = std::max(address, block * kBlockBytes); byte < stop; ++byte) {
            if (bytes_[byte] != 0) return bytes_[byte];
        }
    }
    return 0;
}

uint64_t TaintMap::alike(uint64_t address, uint64_t bytes) const {
    const uint64_t end = std::min(address + bytes, blocks_.size() * kBlockBytes);
    if (address >= end) return bytes;
    const Taint taint = find(address, 1);
    uint64_t next = address;
    while (next < end) {
        const Taint block = blocks_[next / kBlockBytes];
        if ((block == kMixed ? bytes_[next] : block) != taint) break;
        next += block == kMixed ? 1 : kBlockBytes - next % kBlockBytes;
    }
    return std::min(next, end) - address;
}

void TaintMap::fill(uint64_t address, uint64_t bytes, Taint taint) {
    const uint64_t end = std::min(address + bytes, blocks_.size() * kBlockBytes);
    if (address >= end) return;
    const uint64_t head_end = std::min(end, isa::round_up(address, kBlockBytes));
    const uint64_t tail = std::max(head_end, end - end % kBlockBytes);
    fill_within_block(address, head_end, taint);
    if (taint == 0) {
        std::memset(blocks_.data() + head_end / kBlockBytes, 0,
                    (tail - head_end) / kBlockBytes * sizeof(Taint));
    } else {
        std::fill_n(blocks_.data() + head_end / kBlockBytes, (tail - head_end) / kBlockBytes, taint);
    }
    fill_within_block(tail, end, taint);
}

void TaintMap::fill_within_block(uint64_t address, uint64_t end, Taint taint) {
    if (address == end) return;
    Taint& block = blocks_[address / kBlockBytes];
    if (block == taint) return;
    bytes_.resize(blocks_.size() * kBlockBytes);
    Taint* const first = &bytes_[address - address % kBlockBytes];
    if (block != kMixed) std::fill_n(first, kBlockBytes, block);
    std::fill_n(&bytes_[address], end - address, taint);
    block = std::all_of(first, first + kBlockBytes, [taint](Taint byte) { return byte == taint; }) ? taint
                                                                                                   : kMixed;
}

}  // namespace aicsim::sim
