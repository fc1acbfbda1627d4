// One call of an operator, and what its tiling function makes of it.
#pragma once

#include <nlohmann/json.hpp>

#include "aicsim/ascend_c/host/registry.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

using Dimensions = std::vector<int64_t>;

struct CallTensor {
    std::string name;
    int type = ge::DT_FLOAT, format = ge::FORMAT_ND;
    Dimensions shape;
    bool is_present = true, is_list = false, is_output = false;
    bool is_shape_given = false;
    std::string file;  // with its values, for the host code alone

    [[nodiscard]] bool is_input_of_invented_shape() const {
        return is_present && !is_output && !is_shape_given;
    }
};

struct TiledCall {
    std::vector<CallTensor> tensors;  // the inputs, and then the outputs
    Arguments attributes;             // those that have not their default
    bool is_tiled = false;            // or else only the types are known
    uint64_t key = 0;
    uint32_t blocks = 0;
    std::vector<uint8_t> tiling;
    std::string tiling_struct;  // that the host registers for this key
    // An invented shape or attribute that the tiling depends on, and that the host does not hold against the
    // main shape. So the call may be one that nobody makes.
    std::string loose_argument;
};

struct HostAnswer {
    std::vector<TiledCall> calls;
    Arguments structs;               // names with members, each after those that it holds
    std::string refusal;             // why no call is tiled
    std::string mistake;             // in what the user gave
    std::vector<std::string> taken;  // the names of the user's arguments that were meant for the host
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallTensor, name, type, format, shape, is_present, is_list, is_output,
                                   is_shape_given)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TiledCall, tensors, attributes, is_tiled, key, blocks, tiling,
                                   tiling_struct, loose_argument)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostAnswer, calls, structs, refusal, mistake, taken)

// An element type that a kernel can have.
struct ElementType {
    int code;
    std::string_view name, in_kernel;  // for the user, and in C++
    std::optional<isa::Type> type;
};

// Null if there is none.
const ElementType* element_type(int code);
const ElementType* element_type(std::string_view either_name);
std::span<const ElementType> element_types();

}  // namespace aicsim::sim
