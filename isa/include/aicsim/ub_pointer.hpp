// Makes on-chip pointers that a kernel can follow.
#pragma once

#include "aicsim/ub_window.hpp"

namespace aicsim {

// `(__ubuf__ T*)x` is rewritten to `(T*)(aicsim::UbAddress)x`, and the other casts to
// `aicsim::ub_cast<T*>(x)`.
struct UbAddress {
    uint64_t value;

    template <class T>
    explicit UbAddress(T address) : value(abi::into_ub_window((uint64_t)address)) {}

    template <class T>
    operator T*() const {
        return reinterpret_cast<T*>(value);
    }
};

template <class Pointer, class T>
Pointer ub_cast(T address) {
    return UbAddress(address);
}

template <class T>
T* reachable(T* pointer) {
    return UbAddress(pointer);
}

// Some tiles hold their address as a number.
inline uint64_t reachable(uint64_t address) {
    return address;
}

}  // namespace aicsim

inline uint64_t get_imm(uint64_t address) {
    return aicsim::abi::into_ub_window(address);
}
