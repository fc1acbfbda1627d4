// How an orchestration makes tensors and views of them, where there is no checkout of simpler.
#pragma once

#include "tensor.h"

[[noreturn]] void assert_impl(const char* condition, const char* file, int line);
#define always_assert(condition) ((condition) ? void() : assert_impl(#condition, __FILE__, __LINE__))
#define debug_assert(condition) always_assert(condition)

namespace aicsim {

// Works out what follows from the shape and the strides.
inline ChipTensor completed(ChipTensor tensor, bool is_manual) {
    uint64_t last = 0, packed = 1;
    tensor.is_contiguous = true;
    for (uint32_t axis = tensor.ndims; axis-- > 0; packed *= tensor.shapes[axis]) {
        tensor.is_contiguous &= tensor.strides[axis] == packed;
        last += (uint64_t{tensor.shapes[axis]} - 1) * tensor.strides[axis];
    }
    tensor.is_contiguous |= packed == 0;
    tensor.extent_elem_cache = packed == 0 ? 0 : last + 1;
    tensor.manual_dep = is_manual;
    return tensor;
}

inline ChipTensor with_shape(ChipTensor tensor, const uint32_t* shape, const uint32_t* strides, uint32_t rank,
                             bool is_manual) {
    always_assert(rank > 0 && rank <= MAX_TENSOR_DIMS);
    tensor.ndims = rank;
    for (uint32_t axis = rank, packed = 1; axis-- > 0; packed *= shape[axis]) {
        tensor.shapes[axis] = shape[axis];
        tensor.strides[axis] = strides != nullptr ? strides[axis] : packed;
    }
    return completed(tensor, is_manual);
}

}  // namespace aicsim

inline ChipTensor make_tensor_strided(void* address, const uint32_t* shape, const uint32_t* strides,
                                      uint32_t rank, DataType type = DataType::FLOAT32,
                                      bool is_manual = false, int32_t version = 0) {
    ChipTensor tensor{
        {reinterpret_cast<uint64_t>(address), 0}, PTO2TaskId::invalid(), 0, version, rank, type};
    tensor = aicsim::with_shape(tensor, shape, strides, rank, is_manual);
    tensor.buffer.size = tensor.extent_elem_cache * get_element_size(type);
    return tensor;
}

inline ChipTensor make_tensor_external(void* address, const uint32_t* shape, uint32_t rank,
                                       DataType type = DataType::FLOAT32, bool is_manual = false,
                                       int32_t version = 0) {
    return make_tensor_strided(address, shape, nullptr, rank, type, is_manual, version);
}

inline ChipTensor ChipTensor::view(const uint32_t* sizes, const uint32_t* offsets, bool is_manual) const {
    ChipTensor part = aicsim::with_shape(*this, sizes, strides, ndims, is_manual);
    for (uint32_t axis = 0; axis < ndims && part.numel() > 0; ++axis) {
        always_assert(uint64_t{offsets[axis]} + sizes[axis] <= shapes[axis]);
        part.start_offset += uint64_t{offsets[axis]} * strides[axis];
    }
    return part;
}

inline ChipTensor ChipTensor::slice(uint32_t axis, uint32_t begin, uint32_t end, uint32_t step,
                                    bool is_manual) const {
    always_assert(axis < ndims && step > 0 && begin < end && end <= shapes[axis]);
    ChipTensor part = *this;
    part.start_offset += uint64_t{begin} * strides[axis];
    part.shapes[axis] = (end - begin - 1) / step + 1;
    part.strides[axis] *= step;
    return aicsim::completed(part, is_manual);
}

inline ChipTensor ChipTensor::reshape(const uint32_t* sizes, uint32_t rank, bool is_manual) const {
    const ChipTensor reshaped = aicsim::with_shape(*this, sizes, nullptr, rank, is_manual);
    always_assert(is_contiguous && reshaped.numel() == numel());
    return reshaped;
}

inline ChipTensor ChipTensor::permute(const uint32_t* order, bool is_manual) const {
    ChipTensor permuted = *this;
    for (uint32_t axis = 0; axis < ndims; ++axis) {
        always_assert(order[axis] < ndims);
        permuted.shapes[axis] = shapes[order[axis]];
        permuted.strides[axis] = strides[order[axis]];
    }
    return aicsim::completed(permuted, is_manual);
}

inline ChipTensor ChipTensor::transpose(uint32_t one, uint32_t other, bool is_manual) const {
    always_assert(one < ndims && other < ndims);
    uint32_t order[MAX_TENSOR_DIMS] = {0, 1, 2, 3, 4};
    order[one] = other;
    order[other] = one;
    return permute(order, is_manual);
}

// A tensor that the runtime is to allocate.
struct TensorCreateInfo {
    TensorCreateInfo() = default;
    TensorCreateInfo(const uint32_t* shape, uint32_t rank, DataType type = DataType::FLOAT32,
                     bool is_manual = false)
        : model(make_tensor_external(nullptr, shape, rank, type, is_manual)) {}

    template <class T = uint64_t>
    void set_initial_value(T value) {
        has_initial_value = true;
        initial_value = to_u64(value);
    }
    uint64_t buffer_size_bytes() const { return model.buffer.size; }

    ChipTensor model{};
    bool has_initial_value = false;
    uint64_t initial_value = 0;
};

inline void init_tensor_from_create_info(ChipTensor& tensor, const TensorCreateInfo& info, void* address,
                                         uint64_t bytes) {
    tensor = info.model;
    tensor.buffer = {reinterpret_cast<uint64_t>(address), bytes};
}
