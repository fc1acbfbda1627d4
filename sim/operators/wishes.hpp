// What the user has said of an operator's call: `x.shape=8,1024`, `x.dtype=float16`, `x=x.npy`, `bias=null`,
// an attribute by its name, and `tiling_key=3`.
#pragma once

#include "sim/launch/settings.hpp"
#include "sim/operators/tiling_call.hpp"

namespace aicsim::sim {

inline constexpr std::string_view kTilingKeyName = "tiling_key";

struct Wishes {
    struct Tensor {
        std::optional<Dimensions> shape;
        std::optional<int> type;
        bool is_absent = false;
        std::string file;
    };

    std::vector<Tensor> tensors;
    std::map<size_t, ascend_c::AttributeDefinition> attributes;  // by their places
    std::optional<uint64_t> key;
    std::vector<std::string> taken;  // the arguments that the kernel itself does not take

    // `parameters` are the entry's names for the same tensors. Throws std::runtime_error for a value that
    // cannot be used.
    static Wishes read(const Settings& settings, const ascend_c::Definition& definition,
                       const std::vector<std::string>& parameters);
};

// As Wishes::read takes it.
std::string text_of(const ascend_c::AttributeDefinition& attribute);

// `DTYPE_X` for `x`, with that prefix.
std::string macro_for(std::string_view prefix, std::string tensor);

}  // namespace aicsim::sim
