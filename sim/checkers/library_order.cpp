#include "sim/checkers/library_order.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kLibraryScratchStart = 184 * 1024;

}  // namespace

bool is_librarys_own_order(const Touch& first, const Touch& second, const Citations& cite) {
    const bool on_one_vector_pipe = first.access.core == second.access.core &&
                                    first.access.pipe == isa::Pipe::V && second.access.pipe == isa::Pipe::V;
    if (!on_one_vector_pipe || !second.cell.written) return false;
    const Location earlier = cite.at(first.access.instruction, {});
    if (earlier.library.empty()) return false;
    const Location later = cite.at(second.access.instruction, {});
    if (later.library.empty()) return false;
    if (std::min(first.cell.region.begin(), second.cell.region.begin()) >= kLibraryScratchStart) return true;
    // Two writes from one site may be those of two calls in a loop.
    if (first.cell.written && first.access.instruction.site == second.access.instruction.site) return false;
    return earlier.file == later.file && earlier.line == later.line;
}

}  // namespace aicsim::sim
