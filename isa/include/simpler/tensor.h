// The tensor descriptor of the simpler runtime, for kernels that are checked outside its checkout.
#pragma once

#include <cstddef>
#include <cstdint>

constexpr int MAX_TENSOR_DIMS = 5;

enum class DataType : uint8_t {
    FLOAT32,
    FLOAT16,
    INT32,
    INT16,
    INT8,
    UINT8,
    BFLOAT16,
    INT64,
    UINT64,
    UINT16,
    UINT32,
    BOOL,
    FP8E4M3FN,
    FP8E8M0,
    FP4E2M1,
    DATA_TYPE_NUM,
};
enum class AddressSpace : uint8_t { HOST, DEVICE };

inline uint64_t get_element_size(DataType type) {
    constexpr uint8_t kSizes[] = {4, 2, 4, 2, 1, 1, 2, 8, 8, 2, 4, 1, 1, 1, 1};
    return type < DataType::DATA_TYPE_NUM ? kSizes[static_cast<int>(type)] : 0;
}

struct PTOBufferHandle {
    uint64_t addr;
    uint64_t size;  // in bytes
};

#ifdef AICSIM_ORCHESTRATION
struct PTO2TaskId {
    uint64_t raw;

    static constexpr PTO2TaskId invalid() { return {UINT64_MAX}; }
    constexpr bool is_valid() const { return raw != UINT64_MAX; }
    constexpr bool is_invalid() const { return !is_valid(); }
    constexpr bool operator==(PTO2TaskId other) const { return raw == other.raw; }
    constexpr bool operator!=(PTO2TaskId other) const { return raw != other.raw; }
};
#endif

struct alignas(64) ChipTensor {
    PTOBufferHandle buffer;
#ifdef AICSIM_ORCHESTRATION
    PTO2TaskId owner_task_id;
#else
    uint64_t owner_task_id;
#endif
    uint64_t start_offset;  // in elements
    int32_t version;
    uint32_t ndims;
    DataType dtype;
    bool manual_dep;
    bool is_contiguous;
    AddressSpace address_space;
    uint32_t shapes[MAX_TENSOR_DIMS];
    uint64_t extent_elem_cache;
    uint32_t strides[MAX_TENSOR_DIMS];

    uint64_t numel() const {
        uint64_t count = 1;
        for (uint32_t dim = 0; dim < ndims; ++dim) count *= shapes[dim];
        return count;
    }
    uint64_t nbytes() const {
        return numel() * get_element_size(dtype);
    }
    uint64_t extent_elem() const {
        return is_contiguous ? numel() : extent_elem_cache;
    }

    template <class T>
    T* data_as() const {
        return reinterpret_cast<T*>(buffer.addr);
    }

#ifdef AICSIM_ORCHESTRATION
    // tensor_views.h has these.
    ChipTensor view(const uint32_t* sizes, const uint32_t* offsets, bool is_manual = false) const;
    ChipTensor slice(uint32_t axis, uint32_t begin, uint32_t end, uint32_t step = 1,
                     bool is_manual = false) const;
    ChipTensor reshape(const uint32_t* sizes, uint32_t rank, bool is_manual = false) const;
    ChipTensor permute(const uint32_t* order, bool is_manual = false) const;
    ChipTensor transpose(uint32_t one, uint32_t other, bool is_manual = false) const;
#endif
};
static_assert(sizeof(ChipTensor) == 128 && offsetof(ChipTensor, shapes) == 44);

// Its names in other revisions.
using Tensor = ChipTensor;
using TensorData = ChipTensor;
using TaskTensor = ChipTensor;

// A scalar argument is the value's bytes in a 64-bit slot.
template <class T>
uint64_t to_u64(T value) {
    uint64_t slot = 0;
    __builtin_memcpy(&slot, &value, sizeof value);
    return slot;
}

template <class T>
T from_u64(uint64_t slot) {
    T value;
    __builtin_memcpy(&value, &slot, sizeof value);
    return value;
}
