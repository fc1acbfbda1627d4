// The macros, constants and small helpers that pto-isa offers to kernels.
#pragma once

#include "aicsim/device.hpp"
#include "aicsim/options.hpp"

#if AICSIM_NPU_ARCH == 3510
#define PTO_NPU_ARCH_A5
#else
#define PTO_NPU_ARCH_A2A3
#endif

#define AICORE
#define PTO_INLINE inline
#define PTO_INST inline
#define PTO_INTERNAL inline
#define OP_NAME(name)
#define OP_TYPE(name)
#define PTO_STATIC_ASSERT(...) static_assert(__VA_ARGS__)
#define PTO_ASSERT(condition, message) ((void)0)
#define PTO_CPU_ASSERT(...) ((void)0)
#define EVENT_ID_MAX 8

// These tell the device's loader which cores a kernel needs; aicsim takes that from the architecture flag.
#define PTO_SYNCALL_AIV_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_AIC_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_MIX_AIC_KERNEL_META(kernel, cubes, vectors) \
    static_assert((cubes) == 1 && (vectors) == 2,               \
                  "aicsim models mixed blocks of one cube and two vector cores only")

namespace pto {

inline constexpr int DYNAMIC = -1;
inline constexpr int REPEAT_BYTE = 256;
inline constexpr int REPEAT_MAX = 255;
inline constexpr int REPEAT_STRIDE_MAX = 255;
inline constexpr uint64_t BLOCK_MAX_PER_REPEAT = 8;
inline constexpr int BLOCK_BYTE_SIZE = 32;
inline constexpr int BLOCK_LEN = 16;
inline constexpr uint64_t MASK_LEN = 64;
inline constexpr uint32_t SHIFT_BLOCK_LEN = 4;
inline constexpr uint32_t SHIFT_BLOCK_BYTE = 5;
inline constexpr uint32_t SHIFT_FRACTAL_BYTE = 9;
inline constexpr uint32_t TMP_UB_OFFSET = 184 * 1024;
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
inline constexpr int FIXP_BURST_UNIT_LEN = 64;
inline constexpr int CUBE_BLOCK_SIZE = 512;
inline constexpr int C0_SIZE_BYTE = 32;
inline constexpr int ACC_C0_SIZE = 16;
inline constexpr uint32_t B4_C0_SIZE = 64;
inline constexpr int FRACTAL_NZ_ROW = 16;
inline constexpr int FRACTAL_ZZ_ROW = 16;
inline constexpr int MX_ROW_LEN = 16;
inline constexpr int MX_COL_LEN = 2;
inline constexpr int MX_BLOCK_SIZE = 32;
inline constexpr int HIF4_ROW_LEN = 16;
inline constexpr int HIF4_COL_LEN = 4;
inline constexpr int HIF4_BLOCK_SIZE = 64;
inline constexpr int MAD_MODE_BIT = 46;
inline constexpr int MAD_ROUND_MODE_BIT = 47;

inline constexpr uint16_t SYNC_AIC_FLAG = 11;
inline constexpr uint16_t SYNC_AIV_FLAG = 12;
inline constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
inline constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;
inline constexpr uint16_t SYNC_FLAG_ID_MAX = 16;
inline constexpr int32_t SYNCALL_SOFT_WORKSPACE_INT32 = 16;

inline constexpr int PTO_RANDOM_KEY_SIZE = 2;
inline constexpr int PTO_RANDOM_COUNTER_SIZE = 4;
using TRandomKey = uint32_t[PTO_RANDOM_KEY_SIZE];
using TRandomCounter = uint32_t[PTO_RANDOM_COUNTER_SIZE];

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
}

namespace TileConfig {
inline constexpr int alignedSize = 32;
inline constexpr int fixedRowSize = 16, fixedColSize = 16;
inline constexpr int fixedMxRowSize = 16, fixedMxColSize = 2;
inline constexpr int fractalABSize = 512, fractalCSize = 1024, fractalMxSize = 32;
}  // namespace TileConfig

struct int4b_t {
    static constexpr aicsim::abi::Type kAicsimType = aicsim::abi::Type::PackedI4;
    uint8_t storage;

    int4b_t() = default;
    explicit int4b_t(int32_t value) : storage(value & 0xf) {}
    operator int8_t() const { return static_cast<int8_t>(((storage & 0xf) ^ 8) - 8); }
};

template <class T>
constexpr PadValue PadValueCustom(T value) {
    static_assert(sizeof(T) <= 4, "a pad value has at most 32 bits");
    using Bits =
        std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;
    return static_cast<PadValue>(static_cast<uint64_t>(PadValue::CustomBase) |
                                 __builtin_bit_cast(Bits, value));
}
constexpr PadValue PadValueCustom16(uint16_t bits) {
    return PadValueCustom(bits);
}
template <auto kValue>
inline constexpr PadValue PadCustom = PadValueCustom(
    static_cast<std::conditional_t<std::is_integral_v<decltype(kValue)>, uint32_t, float>>(kValue));

constexpr bool isCustomPadValue(PadValue pad) {
    return pad >= PadValue::CustomBase;
}
constexpr uint32_t getCustomPadBits(PadValue pad) {
    return static_cast<uint32_t>(pad);
}

template <class T, class... Candidates>
inline constexpr bool isSupportType = (std::is_same_v<T, Candidates> || ...);

constexpr int32_t CeilDivision(int32_t value, int32_t unit) {
    return unit == 0 ? 0 : (value + unit - 1) / unit;
}
constexpr uint32_t CeilAlignment(uint32_t value, uint32_t unit) {
    return unit == 0 ? 0 : (value + unit - 1) / unit * unit;
}

// The argument of ffts_cross_core_sync.
constexpr uint16_t getFFTSMsg(uint16_t mode, uint16_t id, uint16_t count = 1) {
    return static_cast<uint16_t>((count & 0xf) | (mode & 0x3) << 4 | (id & 0xf) << 8);
}

inline void SetContinuousMask(unsigned count) {
    const auto ones = [](unsigned bits) {
        return bits >= MASK_LEN ? ~uint64_t{0} : (uint64_t{1} << bits) - 1;
    };
    set_vector_mask(count > MASK_LEN ? ones(count - MASK_LEN) : 0, ones(count));
}
template <class>
void SetContMaskByDType(unsigned count) {
    SetContinuousMask(count);
}
template <class>
void SetFullVecMaskByDType() {
    SetContinuousMask(2 * MASK_LEN);
}
inline void SetVectorCount(uint64_t count) {
    set_vector_mask(0, count);
}

}  // namespace pto

namespace aicsim {

// Which vector core the library takes this one for. A kernel may redefine get_subblockid() as a macro before
// it includes pto-inst.hpp, which then adds the better overload.
struct HardwareLane {};
struct KernelLane : HardwareLane {};

inline int64_t lane_of(HardwareLane) {
    return (get_subblockid)();
}

template <class Lane = KernelLane>
int64_t subblock_id() {
    return lane_of(Lane{});
}

}  // namespace aicsim
