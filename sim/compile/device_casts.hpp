// Rewrites for what the device compiler tells apart by qualifiers, which become empty macros.
#pragma once

#include "sim/compile/rewriter.hpp"

namespace aicsim::sim {

// At a `__ubuf__`: a cast to such a pointer must give one that the kernel can follow (aicsim/ub_pointer.hpp).
void rewrite_ub_cast(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits);

// At a `__gm__`: `struct trait<__gm__ T>` would specialise nothing, so it gets a type that matches nothing.
void rewrite_gm_specialization(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits);

// At a `get_block_idx`: a file may redeclare it with another result, which to the device compiler is an
// overload for the host.
void drop_redeclaration(const Tokens& tokens, size_t name, std::vector<Edit>& edits);

}  // namespace aicsim::sim
