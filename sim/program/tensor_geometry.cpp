#include "sim/program/tensor_geometry.hpp"

namespace aicsim::sim {
namespace {

using abi::TaskTensor;
using Corner = std::array<uint64_t, TaskTensor::kMostAxes>;

// Its indices in the row-major array that its strides imply, if it is a box in that.
std::optional<Corner> corner_of(const TaskTensor& view, uint64_t buffer_elements) {
    Corner corner{};
    uint64_t rest = view.first;
    uint64_t outer = buffer_elements;
    for (uint32_t axis = 0; axis < view.rank; outer = view.strides[axis++]) {
        const uint64_t stride = view.strides[axis];
        if (stride == 0 || outer % stride != 0) return std::nullopt;
        corner[axis] = rest / stride;
        rest %= stride;
        if (corner[axis] + view.shape[axis] > outer / stride) return std::nullopt;
    }
    return outer == 1 ? std::optional(corner) : std::nullopt;
}

}  // namespace

uint64_t extent_of(const TaskTensor& tensor) {
    uint64_t last = 0;
    for (uint32_t axis = 0; axis < tensor.rank; ++axis) {
        if (tensor.shape[axis] == 0) return 0;
        last += uint64_t{tensor.shape[axis] - 1} * tensor.strides[axis];
    }
    return last + 1;
}

bool spans(const TaskTensor& tensor, uint64_t address) {
    return address - tensor.address - tensor.first * tensor.element_bytes <
           extent_of(tensor) * tensor.element_bytes;
}

Overlap overlap_of(const TaskTensor& later, const TaskTensor& earlier) {
    if (later.version > earlier.version) return Overlap::Some;
    if (later.first + extent_of(later) <= earlier.first || earlier.first + extent_of(earlier) <= later.first)
        return Overlap::None;
    if (later.type != earlier.type || later.rank != earlier.rank ||
        !std::ranges::equal(later.strides, earlier.strides))
        return Overlap::Some;
    const uint64_t elements = later.bytes / later.element_bytes;
    const std::optional<Corner> mine = corner_of(later, elements), theirs = corner_of(earlier, elements);
    if (!mine || !theirs) return Overlap::Some;
    bool covers = true;
    for (uint32_t axis = 0; axis < later.rank; ++axis) {
        const uint64_t my_end = (*mine)[axis] + later.shape[axis],
                       their_end = (*theirs)[axis] + earlier.shape[axis];
        if (my_end <= (*theirs)[axis] || their_end <= (*mine)[axis]) return Overlap::None;
        covers &= (*mine)[axis] <= (*theirs)[axis] && their_end <= my_end;
    }
    return covers ? Overlap::Covers : Overlap::Some;
}

simpler::Descriptor descriptor_of(const TaskTensor& tensor) {
    simpler::Descriptor descriptor{tensor.address, tensor.bytes,     tensor.creator,
                                   tensor.first,   tensor.version,   tensor.rank,
                                   tensor.type,    tensor.is_manual, 1};
    std::ranges::copy(tensor.shape, descriptor.shape.begin());
    std::ranges::copy(tensor.strides, descriptor.strides.begin());
    descriptor.elements = extent_of(tensor);
    uint64_t packed = 1;
    for (uint32_t axis = tensor.rank; axis-- > 0; packed *= tensor.shape[axis])
        descriptor.contiguous &= tensor.strides[axis] == packed || descriptor.elements == 0 ? 1 : 0;
    return descriptor;
}

}  // namespace aicsim::sim
