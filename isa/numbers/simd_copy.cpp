#include "isa/numbers/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/numbers/simd_copy.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "isa/numbers/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace aicsim::isa::simd::HWY_NAMESPACE {

void copy_past_cache_here(std::byte* dst, const std::byte* src, size_t bytes) {
    constexpr size_t kLineBytes = kMostLanes * sizeof(int32_t);
    size_t done = std::min(bytes, -reinterpret_cast<uintptr_t>(dst) % kLineBytes);
    std::memcpy(dst, src, done);
    for (; done + kLineBytes <= bytes; done += kLineBytes) {
        for (size_t lane = 0; lane < kMostLanes; lane += hn::Lanes(kInts))
            hn::Stream(load<4>(src + done + lane * 4), kInts, reinterpret_cast<int32_t*>(dst + done) + lane);
    }
    std::memcpy(dst + done, src + done, bytes - done);
}

}  // namespace aicsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicsim::isa::simd {

void copy_past_cache(std::byte* dst, const std::byte* src, size_t bytes) {
    AICSIM_DISPATCH(copy_past_cache_here)(dst, src, bytes);
}

void publish_copies() {
    hwy::FlushStream();
}

}  // namespace aicsim::isa::simd
#endif
