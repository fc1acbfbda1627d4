// A library through which kernels reach the intrinsics, with what the device compiler adds to its calls.
#pragma once

#include "models/execution/observer.hpp"

namespace aicsim::models {

class KernelLibrary {
public:
    virtual ~KernelLibrary() = default;

    // Of the function that the user called, if the site lies in it.
    virtual std::string_view name_at(isa::SiteId site, std::string_view otherwise) = 0;
    // Puts an instruction that is about to be issued in the user's terms. Gives those to issue before it.
    virtual std::vector<isa::Instruction> adopt(const CoreView& core, isa::Instruction& instruction) = 0;
};

}  // namespace aicsim::models
