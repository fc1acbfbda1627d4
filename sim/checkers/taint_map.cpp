#include "sim/checkers/taint_map.hpp"

#include <bit>

#include "isa/bitmap.hpp"

namespace aicsim::sim {

using isa::for_each_word;
using isa::kBlockBytes;
using isa::kWordBits;
using isa::Taint;

void TaintMap::reserve(uint64_t capacity) {
    blocks_.assign(isa::divide_up(capacity, kBlockBytes), kNeverWritten);
    tainted_.assign(isa::divide_up(blocks_.size(), kWordBits), ~uint64_t{0});
}

bool TaintMap::has_no_tainted_block(uint64_t address, uint64_t end) const {
    uint64_t tainted = 0;
    for_each_word(address / kBlockBytes,
                  isa::divide_up(std::min(end, blocks_.size() * kBlockBytes), kBlockBytes),
                  [&](uint64_t word, uint64_t mask) { tainted |= tainted_[word] & mask; });
    return tainted == 0;
}

void TaintMap::note(uint64_t first_block, uint64_t end_block, bool is_tainted) {
    for_each_word(first_block, end_block, [&](uint64_t word, uint64_t mask) {
        tainted_[word] = is_tainted ? tainted_[word] | mask : tainted_[word] & ~mask;
    });
    if (first_block >= end_block || first_block * kBlockBytes > defined_below_) return;
    uint64_t word = first_block / kWordBits;
    while (word + 1 < tainted_.size() && tainted_[word] == 0) ++word;
    defined_below_ = (word * kWordBits + std::countr_zero(tainted_[word])) * kBlockBytes;
}

Taint TaintMap::find(uint64_t address, uint64_t bytes) const {
    const uint64_t end = std::min(address + bytes, blocks_.size() * kBlockBytes);
    if (address >= end) return 0;
    const uint64_t first = address / kBlockBytes;
    const uint64_t count = isa::divide_up(end, kBlockBytes) - first;
    if (is_surely_defined(address, end)) return 0;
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
    note(head_end / kBlockBytes, tail / kBlockBytes, taint != 0);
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
    note(address / kBlockBytes, address / kBlockBytes + 1, block != 0);
}

}  // namespace aicsim::sim
