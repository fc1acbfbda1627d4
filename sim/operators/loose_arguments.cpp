#include "sim/operators/loose_arguments.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

enum class Role { Ignored, Held, Free };

// What the host makes of another shape for this tensor alone.
Role role_of(const ShapeSearch& search, const TiledCall& call, const Attributes& attributes, size_t tensor) {
    Role role = Role::Ignored;
    for (size_t axis = 0; axis < call.tensors[tensor].shape.size(); ++axis) {
        std::vector<CallTensor> tensors = call.tensors;
        tensors[tensor].shape[axis] *= 2;
        const auto other = try_tiling(search.type, search.definition, std::move(tensors), attributes).call;
        if (!other) {
            role = Role::Held;
        } else if (std::tie(other->tiling, other->key, other->blocks) !=
                   std::tie(call.tiling, call.key, call.blocks)) {
            return Role::Free;
        }
    }
    return role;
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
        if (!tensor.is_present || tensor.is_shape_given) continue;
        const Role role = role_of(search, call, attributes, i);
        if (role == Role::Free && has_main_shape) return tensor.name + ".shape";
        has_main_shape |= role != Role::Ignored;
    }
    return {};
}

}  // namespace aicsim::sim
