#include "models/execution/call_key.hpp"

#include <algorithm>
#include <cstring>

namespace aicsim::models {
namespace {

using OperandKind = abi::Operand::Kind;

// The first word of a tile's record ends in a byte of padding.
constexpr uint64_t kTileHeadMask = ~uint64_t{0} >> 8U;
static_assert(offsetof(abi::Tile, k_aligned) == 6 && offsetof(abi::Tile, fractal_bytes) == 8 &&
              offsetof(abi::Tile, pad) == 32 && sizeof(abi::Tile) == 48);

uint64_t word_of(const void* record, size_t index) {
    uint64_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(record) + index * sizeof word, sizeof word);
    return word;
}

// Hands the key's words to `take`. It stops with false if `agrees` refuses one that decides how many follow.
template <class Agrees, class Take>
bool spell(const CallKey& key, Agrees agrees, Take take) {
    if (!agrees(key.operands.size() << 32U | key.site)) return false;
    take(reinterpret_cast<uintptr_t>(key.name));
    for (const abi::Operand& operand : key.operands) {
        if (!agrees(reinterpret_cast<uintptr_t>(operand.label) << 16U | isa::index_of(operand.type) << 8U |
                    isa::index_of(operand.kind)))
            return false;
        if (operand.kind == OperandKind::Tile) {
            take(word_of(operand.tile, 0) & kTileHeadMask);
#pragma GCC unroll 8
            for (size_t i = 1; i < sizeof(abi::Tile) / sizeof(uint64_t); ++i) take(word_of(operand.tile, i));
        } else if (operand.kind == OperandKind::Tensor) {
            take(operand.tensor->layout);
#pragma GCC unroll 8
            for (size_t i = 0; i < abi::kTensorRank; ++i) {
                take(word_of(operand.tensor->shape, i));
                take(word_of(operand.tensor->stride, i));
            }
        } else {
            take(operand.bits);
        }
    }
    return true;
}

}  // namespace

bool CallKey::is_complete() const {
    const auto count = [this](OperandKind kind) {
        return std::ranges::count(operands, kind, &abi::Operand::kind);
    };
    return count(OperandKind::Pointer) == 0 && count(OperandKind::Object) == 0 &&
           count(OperandKind::Tensor) <= 1;
}

int CallKey::tensor() const {
    const auto found = std::ranges::find(operands, OperandKind::Tensor, &abi::Operand::kind);
    return found == operands.end() ? -1 : static_cast<int>(found - operands.begin());
}

// It covers only what varies at one site as a rule.
uint64_t CallKey::hash() const {
    uint64_t hash = site;
    const auto mix = [&](uint64_t word) { hash = (hash ^ hash >> 32U) * 0x9E3779B97F4A7C15 + word; };
    for (const abi::Operand& operand : operands) {
        if (operand.kind == OperandKind::Tile) {
            mix(operand.tile->address + (static_cast<uint64_t>(operand.tile->valid_rows) << 40U) +
                (static_cast<uint64_t>(operand.tile->valid_cols) << 20U));
        } else if (operand.kind != OperandKind::Tensor) {
            mix(operand.bits);
        }
    }
    mix(0);
    return hash;
}

CallKey::Words CallKey::words() const {
    Words words;
    const auto append = [&](uint64_t word) {
        words.push_back(word);
        return true;
    };
    spell(*this, append, append);
    return words;
}

bool CallKey::matches(const Words& words) const {
    const uint64_t* next = words.data();
    uint64_t difference = 0;
    const auto agrees = [&](uint64_t word) { return word == *next++; };
    const auto take = [&](uint64_t word) { difference |= word ^ *next++; };
    return spell(*this, agrees, take) && difference == 0;
}

}  // namespace aicsim::models
