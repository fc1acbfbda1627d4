// An on-chip address is a small number, which no host pointer can be. So that a kernel can still follow a
// `__ubuf__` pointer, the running core's UB also appears at a fixed host address, and such pointers lead
// there.
#pragma once

#include <cstdint>

namespace aicsim::abi {

// The low 32 bits are clear, also after the shifts that turn an address into a register's field.
inline constexpr uint64_t kUbWindow = uint64_t{1} << 37;
inline constexpr uint64_t kUbWindowBytes = uint64_t{1} << 24;

constexpr bool is_in_ub_window(uint64_t address) {
    return address - kUbWindow < kUbWindowBytes;
}

// Takes an address in either form. A negative one stays negative.
constexpr uint64_t on_chip_address(uint64_t address) {
    return address - (kUbWindow - (uint64_t{1} << 32)) < uint64_t{1} << 33 ? address - kUbWindow : address;
}

constexpr uint64_t into_ub_window(uint64_t address) {
    return kUbWindow + on_chip_address(address);
}

}  // namespace aicsim::abi
