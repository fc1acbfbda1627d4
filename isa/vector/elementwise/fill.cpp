// TEXPANDS: one value in every valid element.
#include "isa/numbers/runs.hpp"
#include "isa/registry.hpp"
#include "isa/vector/checks.hpp"
#include "isa/vector/passes.hpp"

namespace aicsim::isa {
namespace {

using namespace types;

VectorPass fill_pass(VectorUnit vector_unit, const Regions& regions) {
    VectorPass total{VectorOp::Fill, 0, 0};
    for (const Region& region : regions) {
        const VectorPass pass = pass_by_row(VectorOp::Fill, static_cast<int64_t>(region.run_count()),
                                            static_cast<int64_t>(region.run_bytes()));
        total.repeats += pass.repeats;
        total.issues += pass.issues;
    }
    if (vector_unit == VectorUnit::Registers || total.issues == 0) total.issues = 1;
    return total;
}

void lower_fill(Call& call) {
    if (!call.is_tile(0) || call.tile(0).space == Space::L1) {
        call.lower_as("TEXPANDS.mat", call.operands());
        return;
    }
    if (!require_vec_tiles(call)) return;
    Tile dst = call.tile(0);
    require_type(call, dst, {kFloats | kIntegersTo32, kFloats | kIntegers});
    // a2a3 fills bytes in pairs.
    if (call.vector_unit() == VectorUnit::Repeats && dst.element_bytes() == 1) {
        int32_t& length = dst.is_row_major() ? dst.valid_cols : dst.valid_rows;
        length += length & 1;
    }
    const Regions regions = dst.valid_block();
    warn_of_static_gaps(call, dst);
    Instruction instruction = vector_instruction(dst.type);
    add_pass(instruction, fill_pass(call.vector_unit(), regions));
    instruction.writes(dst, regions);
    instruction.execute = [dst, value = scalar_as(dst.type, call.scalar(1))](const Memory& memory) {
        for (const Region& region : dst.valid_block()) {
            region.for_each_run([&](uint64_t address, uint64_t bytes) {
                fill_run(dst.type, memory.at(Space::Ub, address), value, bytes / size_of(dst.type));
            });
        }
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TEXPANDS", lower_fill}};

}  // namespace
}  // namespace aicsim::isa
