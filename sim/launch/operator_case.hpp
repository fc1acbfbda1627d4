// One launch of an Ascend C operator, as its build and its host code would prepare it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/compile/request.hpp"

namespace aicsim::sim {

struct OperatorCase {
    OperatorBuild build;
    // What the tiling function wrote. Without it the struct is invented.
    std::optional<std::vector<std::byte>> tiling;
    std::vector<std::optional<isa::Type>> element_types;  // of the entry's first parameters
    std::string origin;                                   // of the tiling, for the report
    Arguments choice;                                     // as --arg would make it again
    uint64_t key = 0;
    std::vector<uint64_t> written_keys;  // all that the kernel's source asks about
    uint64_t elements = 0;               // of its largest tensor
    // An input that decides addresses and that the user has not given: indices, or one that was left out.
    std::string invented_addresses;
    std::string invented_shape;  // an input whose shape the user has not given
    std::string loose_argument;  // see TiledCall
};

}  // namespace aicsim::sim
