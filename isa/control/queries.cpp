// What a kernel can ask about its core.
#include "isa/call.hpp"
#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

// Each die numbers its cube cores first and then its vector cores, disabled ones included.
int core_id(const CoreInfo& core) {
    const int clusters_per_die = core.target().clusters_per_die;
    const bool is_vector = core.kind == CoreKind::Vector;
    const int of_kind_per_die = is_vector ? 2 * clusters_per_die : clusters_per_die;
    const int die = core.physical / of_kind_per_die;
    return die * 3 * clusters_per_die + (is_vector ? clusters_per_die : 0) + core.physical % of_kind_per_die;
}

// The register is the runtime's to program, and on a2a3 simpler leaves it at 0 on both vector cores.
struct SubblockRegister {
    bool programmed = true;
};

void read_subblock(Call& call) {
    call.result = call.core().state<SubblockRegister>().programmed ? call.core().info().subblock : 0;
}

void clear_subblock(Call& call) {
    call.core().state<SubblockRegister>().programmed = false;
}

struct ClockReads {
    uint64_t last = 0, in_a_row = 0, skipped = 0;
};

// The clock speeds up while a kernel does nothing but read it, so that a wait of a second takes a moment.
void read_clock(Call& call) {
    auto& reads = call.core().state<ClockReads>();
    const uint64_t ticks = call.core().ticks();
    reads.in_a_row = ticks == reads.last + 1 ? reads.in_a_row + 1 : 0;
    reads.last = ticks;
    reads.skipped += reads.in_a_row / 8 * reads.in_a_row;
    call.result = ticks + reads.skipped;
}

void trap(Call& /*call*/) {
    throw Unsupported("the kernel called `trap()`, which ends the launch with an exception on a device");
}

const Registration kRegistered{
    {"get_block_idx", [](Call& call) { call.result = call.core().info().block; }, Lowering::Kind::Query},
    {"get_block_num", [](Call& call) { call.result = call.core().info().blocks; }, Lowering::Kind::Query},
    {"get_subblockid", read_subblock, Lowering::Kind::Query},
    {"runtime.clear_subblockid", clear_subblock, Lowering::Kind::Query},
    {"get_subblockdim", [](Call& call) { call.result = call.core().info().peers(); }, Lowering::Kind::Query},
    {"get_coreid", [](Call& call) { call.result = core_id(call.core().info()); }, Lowering::Kind::Query},
    {"get_sys_cnt", read_clock, Lowering::Kind::Query},
    {"refused.registers",
     [](Call&) { throw Unsupported("unsupported: register-level vector code is not modelled"); },
     Lowering::Kind::Query},
    {"refused.simt", [](Call&) { throw Unsupported("unsupported: SIMT code is not modelled"); },
     Lowering::Kind::Query},
    {"trap", trap, Lowering::Kind::Query},
    // The instruction cache is always warm here, so a preload is never under way.
    {"preload", [](Call&) {}, Lowering::Kind::Query},
    {"get_icache_prl_st", [](Call& call) { call.result = 0; }, Lowering::Kind::Query},
};

}  // namespace
}  // namespace aicsim::isa
