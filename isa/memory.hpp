// The bytes that one core can reach, and which of them hold a defined value.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "isa/tile.hpp"

namespace aicsim::isa {

// Unchecked: an instruction runs only after all its declared accesses were found in bounds, and must touch
// no other byte. A GM address is a host address.
class Memory {
public:
    void attach(Space space, std::byte* bytes) {
        bases_[index_of(space)] = reinterpret_cast<uintptr_t>(bytes);
    }

    [[nodiscard]] std::byte* at(Space space, uint64_t address) const {
        return reinterpret_cast<std::byte*>(bases_[index_of(space)] + address);
    }
    [[nodiscard]] std::byte* at(const Tile& tile, int64_t row, int64_t col) const {
        return at(tile.space, tile.address_of(row, col));
    }

    template <class T>
    [[nodiscard]] T load(Space space, uint64_t address) const {
        T value;
        std::memcpy(&value, at(space, address), sizeof value);
        return value;
    }
    template <class T>
    void store(Space space, uint64_t address, const T& value) const {
        std::memcpy(at(space, address), &value, sizeof value);
    }

    // The instruction is part of a walk through more GM than the host's caches hold.
    bool streams = false;

private:
    std::array<uintptr_t, kSpaceCount> bases_{};
};

// Where an undefined value came from; zero for a defined one. Combine two with `either`.
using Taint = uint16_t;

constexpr Taint either(Taint a, Taint b) {
    return a != 0 ? a : b;
}

// One instruction's view of definedness. `of` answers for the state before the instruction, so working in
// place is safe. Written bytes count as defined unless `mark` names them.
class Definedness {
public:
    virtual ~Definedness() = default;

    virtual Taint of(Space space, uint64_t address, uint64_t bytes) = 0;
    virtual void mark(Space space, uint64_t address, uint64_t bytes, Taint taint) = 0;

    Taint of(const Tile& tile, int64_t row, int64_t col) {
        return of(tile.space, tile.address_of(row, col), size_of(tile.type));
    }
    void mark(const Tile& tile, int64_t row, int64_t col, Taint taint) {
        if (taint != 0) mark(tile.space, tile.address_of(row, col), size_of(tile.type), taint);
    }
};

}  // namespace aicsim::isa
