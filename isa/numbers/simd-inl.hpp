// What the SIMD kernels share. Highway includes this once for each dispatch target.
#if defined(AICSIM_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef AICSIM_SIMD_INL
#undef AICSIM_SIMD_INL
#else
#define AICSIM_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "isa/numbers/dispatch.hpp"
#include "isa/numbers/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace aicsim::isa::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t kMostLanes = 16;
inline constexpr hn::CappedTag<float, kMostLanes> kFloats;
inline constexpr hn::RebindToSigned<decltype(kFloats)> kInts;

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;

HWY_INLINE Floats floats(float value) {
    return hn::Set(kFloats, value);
}
HWY_INLINE Ints ints(int32_t value) {
    return hn::Set(kInts, value);
}
HWY_INLINE Floats as_floats(Ints bits) {
    return hn::BitCast(kFloats, bits);
}
HWY_INLINE Ints as_ints(Floats values) {
    return hn::BitCast(kInts, values);
}

HWY_INLINE Floats infinity() {
    return as_floats(ints(0x7F800000));
}
HWY_INLINE Floats quiet_nan() {
    return as_floats(ints(0x7FC00000));
}
// Hosts differ in the sign and payload of the NaNs that they make.
HWY_INLINE Floats with_plain_nan(Floats values) {
    return hn::IfThenElse(hn::Eq(values, values), values, quiet_nan());
}

// Shorter values are held in the low end of a lane, without a sign.
template <size_t Size>
HWY_INLINE Ints load(const std::byte* from) {
    if constexpr (Size == 1) {
        return hn::PromoteTo(
            kInts, hn::LoadU(hn::Rebind<uint8_t, decltype(kInts)>(), reinterpret_cast<const uint8_t*>(from)));
    } else if constexpr (Size == 2) {
        return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<uint16_t, decltype(kInts)>(),
                                              reinterpret_cast<const uint16_t*>(from)));
    } else {
        return hn::LoadU(kInts, reinterpret_cast<const int32_t*>(from));
    }
}

template <size_t Size>
HWY_INLINE void store(Ints bits, std::byte* to) {
    if constexpr (Size == 1) {
        const hn::Rebind<uint8_t, decltype(kInts)> bytes;
        hn::StoreU(hn::DemoteTo(bytes, bits), bytes, reinterpret_cast<uint8_t*>(to));
    } else if constexpr (Size == 2) {
        const hn::Rebind<uint16_t, decltype(kInts)> shorts;
        hn::StoreU(hn::DemoteTo(shorts, bits), shorts, reinterpret_cast<uint16_t*>(to));
    } else {
        hn::StoreU(bits, kInts, reinterpret_cast<int32_t*>(to));
    }
}

// Applies `step` to the bits of `count` pairs. The last few go through buffers, so that no byte past a
// run is touched.
template <size_t OutSize = 4, size_t InSize = 4, class Step>
HWY_INLINE bool map(std::byte* dst, Source a, Source b, size_t count, Step step) {
    const size_t lanes = hn::Lanes(kInts);
    const Ints constant_a = ints(static_cast<int32_t>(a.bits));
    const Ints constant_b = ints(static_cast<int32_t>(b.bits));
    size_t done = 0;
    if (a.run != nullptr && b.run != nullptr) {
        HWY_UNROLL(2)
        for (; done + lanes <= count; done += lanes) {
            store<OutSize>(step(load<InSize>(a.run + done * InSize), load<InSize>(b.run + done * InSize)),
                           dst + done * OutSize);
        }
    }
    for (; done + lanes <= count; done += lanes) {
        const Ints x = a.run != nullptr ? load<InSize>(a.run + done * InSize) : constant_a;
        const Ints y = b.run != nullptr ? load<InSize>(b.run + done * InSize) : constant_b;
        store<OutSize>(step(x, y), dst + done * OutSize);
    }
    if (done == count) return true;
    alignas(int32_t) std::array<std::byte, kMostLanes * sizeof(int32_t)> buffer{};
    if (a.run != nullptr) std::memcpy(buffer.data(), a.run + done * InSize, (count - done) * InSize);
    const Ints x = a.run != nullptr ? load<InSize>(buffer.data()) : constant_a;
    if (b.run != nullptr) std::memcpy(buffer.data(), b.run + done * InSize, (count - done) * InSize);
    const Ints y = b.run != nullptr ? load<InSize>(buffer.data()) : constant_b;
    store<OutSize>(step(x, y), buffer.data());
    std::memcpy(dst + done * OutSize, buffer.data(), (count - done) * OutSize);
    return true;
}

}  // namespace aicsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
