// Where the user's code calls Ascend C.
#pragma once

#include <set>
#include <span>
#include <string_view>
#include <unordered_map>

#include "sim/source/debug_info.hpp"
#include "sim/source/loaded_kernel.hpp"

namespace aicsim::sim {

// `DataCopy`, from the name that the debug information gives to `DataCopy<float>`.
std::string_view api_name(const Frame& frame);

// The functions of the library that issue an instruction, by themselves or through others.
class IssuingFunctions {
public:
    explicit IssuingFunctions(const LoadedKernel& kernel) : kernel_(kernel) {}

    // The names of those that this function of the user's calls.
    std::set<std::string_view> called_by(const Function& function);

private:
    bool issues(const Function& function);

    const LoadedKernel& kernel_;
    std::unordered_map<const Function*, bool> known_;
};

}  // namespace aicsim::sim
