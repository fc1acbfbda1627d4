#include "sim/operators/loose_arguments.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

// Whether the host takes another shape for this tensor alone, and makes another tiling of it.
bool varies_freely(const ShapeSearch& search, const TiledCall& call, const Attributes& attributes,
                   size_t tensor) {
    for (size_t axis = 0; axis < call.tensors[tensor].shape.size(); ++axis) {
        std::vector<CallTensor> tensors = call.tensors;
        tensors[tensor].shape[axis] *= 2;
        const auto other = try_tiling(search.type, search.definition, std::move(tensors), attributes).call;
        if (other && std::tie(other->tiling, other->key, other->blocks) !=
                         std::tie(call.tiling, call.key, call.blocks))
            return true;
    }
    return false;
}

}  // namespace

std::string loose_argument_of(const ShapeSearch& search, const TiledCall& call,
                              const Attributes& attributes) {
    for (const auto& [name, value] : call.attributes) {
        if (std::ranges::count(search.wishes.taken, name) == 0) return name;
    }
    bool has_main_shape = std::ranges::any_of(call.tensors, &CallTensor::is_shape_given);
    for (size_t i = 0; i < call.tensors.size(); ++i) {
        const CallTensor& tensor = call.tensors[i];
        if (!tensor.is_present || tensor.is_shape_given || !varies_freely(search, call, attributes, i))
            continue;
        if (std::exchange(has_main_shape, true)) return tensor.name + ".shape";
    }
    return {};
}

}  // namespace aicsim::sim
