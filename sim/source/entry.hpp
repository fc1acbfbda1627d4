// A function that a launch can call, as the debug information describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/vocabulary.hpp"

namespace aicsim::sim {

struct Parameter {
    // An enumeration is a Scalar. So are half and bfloat16_t, which are passed as a struct of one uint16_t.
    enum class Kind { Scalar, Pointer, Record };

    std::string name;  // empty if it has none
    Kind kind = Kind::Scalar;
    std::optional<isa::Type> type;  // of a Scalar or of what a Pointer points to; none for void or a struct
    size_t bytes = 0;               // of the parameter itself

    // A Record's numbers and pointers, however deeply nested, with names such as `.dims[1]`. Empty if it is
    // more than those: it has a union, a bit-field, a destructor or a copy constructor, or is over-aligned.
    std::vector<Parameter> members;
    size_t offset = 0;  // of a member
};

struct Entry {
    std::string name;  // as written, with template arguments but no namespace
    std::string symbol;
    void* address = nullptr;
    std::vector<Parameter> parameters;
    // As a qualifier or its task type declares them.
    std::optional<isa::LaunchKind> kind;
    bool has_scheduler = true;
    bool has_one_vector_core = false;  // beside its cube core
    bool is_idle = false;              // it is Ascend C, and has no work for its kind of core
};

}  // namespace aicsim::sim
