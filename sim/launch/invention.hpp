// The contents of a buffer that nobody gave.
#pragma once

#include <functional>
#include <span>

#include "sim/launch/inputs.hpp"

namespace aicsim::sim {

// Fills in the bytes at `offset`, a pure function of the inputs, the slot and the offset. Integers are all
// alike unless the inputs say otherwise. Floats vary between 0 and 1, so that roots and logarithms are
// finite. Throws isa::Unsupported if the type cannot hold a number that was given.
void invent_bytes(const Inputs& inputs, size_t slot, isa::Type type, uint64_t offset,
                  std::span<std::byte> bytes);

// The same for a struct: `contents`, then zeros, and over both the members that the inputs have.
void fill_struct(const Inputs& inputs, size_t slot, std::span<const std::byte> contents, uint64_t offset,
                 std::span<std::byte> bytes);

// Writes over them the elements and members that are addresses.
void place_addresses(const Inputs& inputs, size_t slot, uint64_t offset, std::span<std::byte> bytes,
                     const std::function<uint64_t(const InputKey&)>& address_of);

}  // namespace aicsim::sim
