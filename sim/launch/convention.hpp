// How a kind of entry takes its arguments, and which runtime starts it. All that is particular to simpler is
// in simpler.hpp and the files that it declares.
#pragma once

#include <memory>

#include "sim/runtime.hpp"

namespace aicsim::sim {

class Binding;
class BoundProgram;
struct CoreEntries;

struct Convention {
    Runtime runtime;
    // Each argument is a 64-bit word, and only the kernel knows whether that holds an integer, a float or an
    // address.
    bool has_untyped_slots;
    std::unique_ptr<BoundProgram> (*bind)(CoreEntries entries, Binding& binding);
};

// A __global__ function.
extern const Convention kGlobalConvention;

}  // namespace aicsim::sim
