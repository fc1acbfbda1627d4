#include "isa/numbers/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/numbers/simd_copy.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "isa/numbers/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace aicsim::isa::simd::HWY_NAMESPACE {

constexpr size_t kLineBytes = kMostLanes * sizeof(int32_t);

// The host fetches further ahead for several streams than for one.
void copy_from_afar_here(std::byte* dst, const std::byte* src, size_t bytes) {
    constexpr size_t kStreams = 4;
    const size_t part = bytes / (kStreams * kLineBytes) * kLineBytes;
    for (size_t line = 0; line < part; line += kLineBytes) {
        HWY_UNROLL(4)
        for (size_t stream = 0; stream < kStreams; ++stream) {
            const size_t at = stream * part + line;
            HWY_UNROLL(4)
            for (size_t lane = 0; lane < kMostLanes; lane += hn::Lanes(kInts))
                store<4>(load<4>(src + at + lane * 4), dst + at + lane * 4);
        }
    }
    std::memcpy(dst + kStreams * part, src + kStreams * part, bytes - kStreams * part);
}

void copy_past_cache_here(std::byte* dst, const std::byte* src, size_t bytes) {
    size_t done = std::min(bytes, -reinterpret_cast<uintptr_t>(dst) % kLineBytes);
    std::memcpy(dst, src, done);
    for (; done + kLineBytes <= bytes; done += kLineBytes) {
        HWY_UNROLL(4)
        for (size_t lane = 0; lane < kMostLanes; lane += hn::Lanes(kInts))
            hn::Stream(load<4>(src + done + lane * 4), kInts, reinterpret_cast<int32_t*>(dst + done) + lane);
    }
    std::memcpy(dst + done, src + done, bytes - done);
}

}  // namespace aicsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicsim::isa::simd {

void copy_from_afar(std::byte* dst, const std::byte* src, size_t bytes) {
    AICSIM_DISPATCH(copy_from_afar_here)(dst, src, bytes);
}

void copy_past_cache(std::byte* dst, const std::byte* src, size_t bytes) {
    AICSIM_DISPATCH(copy_past_cache_here)(dst, src, bytes);
}

void publish_copies() {
    hwy::FlushStream();
}

}  // namespace aicsim::isa::simd
#endif
