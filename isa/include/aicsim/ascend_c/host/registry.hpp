// What an operator's host code registers as it is loaded. aicsim reads it through these same types.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "aicsim/ascend_c/host/context.hpp"

namespace aicsim::ascend_c {

struct TensorDefinition {
    enum class Presence : uint8_t { Required, Optional, List };

    std::string name;
    Presence presence = Presence::Required;
    // One for each combination. With `is_crossed` any of them goes with any of the others'.
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
    bool is_crossed = false;
    std::string follows;  // the input whose type it has
};

struct AttributeDefinition {
    enum class Kind : uint8_t { Int, Float, Bool, String, ListInt, ListFloat, ListBool };

    std::string name;
    Kind kind = Kind::Int;
    bool has_default = false;
    std::vector<double> numbers;
    std::string text;
};

struct Definition {
    std::string kernel_file;  // if it is not named after the operator
    std::vector<TensorDefinition> inputs, outputs;
    std::vector<AttributeDefinition> attributes;
    bool is_defined = false;

    ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*infer_shapes)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*prepare)(gert::TilingParseContext*) = nullptr;
    void* (*make_compile_info)() = nullptr;
};

struct TilingStruct {
    std::string name;
    std::string members;  // in C++
};

struct Registry {
    std::map<std::string, Definition> operators;
    // By the name of an operator, with `_KEY` if it is for one tiling key.
    std::map<std::string, std::string> struct_names;
    std::vector<TilingStruct> structs;  // each after those that it holds
    std::string complaint;              // the first error that was logged
    bool has_complained = false;
};

}  // namespace aicsim::ascend_c

extern "C" aicsim::ascend_c::Registry* aicsim_operator_registry();
