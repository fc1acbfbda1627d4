// Rewrites for the address-space qualifiers, which become empty macros.
#pragma once

#include "sim/compile/rewriter.hpp"

namespace aicsim::sim {

// At a `__ubuf__`: a cast to such a pointer must give one that the kernel can follow (aicsim/ub_pointer.hpp).
void rewrite_ub_cast(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits);

// At a `__gm__`: `struct trait<__gm__ T>` would specialise nothing, so it gets a type that matches nothing.
void rewrite_gm_specialization(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits);

}  // namespace aicsim::sim
