#include "models/chip_figures.hpp"

namespace aicsim::models {
namespace {

using isa::index_of;
using isa::Pipe;
using isa::Space;
using Figures = std::map<std::string, Figure>;

constexpr std::array<const char*, kVectorOpCount> kVectorOps = {
    "add",       "multiply",      "multiply_add", "divide",  "with_scalar",    "unary",     "exp",  "log",
    "sqrt",      "reciprocal",    "convert",      "compare", "compare_scalar", "select",    "fill", "copy",
    "broadcast", "reduce_repeat", "reduce_block", "gather",  "gather_blocks",  "transpose", "sort", "merge"};

constexpr std::array<const char*, kRouteCount> kRoutes = {
    "gm_to_ub",       "gm_to_l1",  "gm_to_l1_converting", "gm_to_l0",  "ub_to_gm",   "l1_to_gm",
    "l0c_to_gm",      "gm_to_gm",  "l1_to_l0a",           "l1_to_l0b", "l1_to_bias", "l1_to_scaling",
    "l1_to_mx_scale", "l0c_to_l1", "l0c_to_ub",           "ub_to_l1",  "ub_to_ub",   "fill"};

Figure cycles(double& place) {
    return {&place, 0, 1e6};
}
Figure rate(double& place) {
    return {&place, 0.01, 1e9};
}

void add_target(Figures& figures, Target& target) {
    figures["clusters"] = {&target.clusters, 1, 256};
    const std::initializer_list<std::pair<std::string, Space>> memories = {
        {"ub", Space::Ub},           {"l1", Space::L1},          {"l0a", Space::L0A},
        {"l0b", Space::L0B},         {"l0c", Space::L0C},        {"bias", Space::Bias},
        {"scaling", Space::Scaling}, {"scale_a", Space::ScaleA}, {"scale_b", Space::ScaleB}};
    for (const auto& [name, space] : memories) {
        figures["capacity." + name] = {&target.capacity[index_of(space)], 0, 1 << 26};
    }
    const auto depth = [](Target::CoreFacts& core, Pipe pipe, double least = 1) {
        return Figure{&core.queue_depth[index_of(pipe)], least, 1 << 16};
    };
    figures["queue.vector.v"] = depth(target.vector_core, Pipe::V);
    figures["queue.vector.mte2"] = depth(target.vector_core, Pipe::Mte2);
    figures["queue.vector.mte3"] = depth(target.vector_core, Pipe::Mte3);
    figures["queue.cube.m"] = depth(target.cube_core, Pipe::M);
    figures["queue.cube.mte1"] = depth(target.cube_core, Pipe::Mte1);
    figures["queue.cube.mte2"] = depth(target.cube_core, Pipe::Mte2);
    figures["queue.cube.mte3"] = depth(target.cube_core, Pipe::Mte3, 0);
    figures["queue.cube.fix"] = depth(target.cube_core, Pipe::Fix);
    figures["order.vector_pipe_is_ordered"] = {&target.vector_pipe_is_ordered, 0, 1};
    figures["order.streaming_repeats"] = {&target.streaming_repeats, 0, 1e9};
    figures["order.ordered_matmul_fractals"] = {&target.ordered_matmul_fractals, 0, 1e9};
}

void add_control(Figures& figures, Costs& costs) {
    figures["launch.overhead"] = cycles(costs.launch.overhead);
    figures["launch.per_core"] = cycles(costs.launch.per_core);
    figures["launch.per_cluster"] = cycles(costs.launch.per_cluster);
    figures["launch.block_switch"] = cycles(costs.launch.block_switch);
    figures["launch.block_interval"] = cycles(costs.launch.block_interval);
    figures["scalar.issue"] = cycles(costs.scalar.issue);
    figures["scalar.sync_issue"] = cycles(costs.scalar.sync_issue);
    figures["scalar.operation"] = cycles(costs.scalar.operation);
    figures["scalar.access"] = cycles(costs.scalar.access);
    figures["scalar.cache_bytes"] = {&costs.scalar.cache_bytes, isa::kCacheLineBytes, 1 << 26};
    figures["scalar.cache_miss"] = cycles(costs.scalar.cache_miss);
    figures["scalar.cache_flush"] = cycles(costs.scalar.cache_flush);
    figures["sync.flag"] = cycles(costs.sync.flag);
    figures["sync.barrier"] = cycles(costs.sync.barrier);
    figures["sync.barrier_all"] = cycles(costs.sync.barrier_all);
    figures["sync.cross_core"] = cycles(costs.sync.cross_core);
    figures["sync.cross_core_interval"] = cycles(costs.sync.cross_core_interval);
}

void add_arithmetic(Figures& figures, Costs& costs) {
    figures["vector.issue_minimum"] = cycles(costs.vector.issue_minimum);
    figures["vector.bank_groups"] = {&costs.vector.bank_groups, 1, 1024};
    figures["vector.bank_conflict_slowdown"] = {&costs.vector.bank_conflict_slowdown, 1, 16};
    for (size_t i = 0; i < kVectorOpCount; ++i) {
        const std::string prefix = std::string("vector.") + kVectorOps[i];
        Costs::VectorOp& op = costs.vector.ops[i];
        figures[prefix + ".repeat_16bit"] = cycles(op.repeat_16bit);
        figures[prefix + ".repeat_32bit"] = cycles(op.repeat_32bit);
        figures[prefix + ".setup"] = cycles(op.setup);
        figures[prefix + ".drain"] = cycles(op.drain);
    }
    figures["cube.setup"] = cycles(costs.cube.setup);
    figures["cube.drain"] = cycles(costs.cube.drain);
    figures["cube.macs_4bit"] = rate(costs.cube.macs_4bit);
    figures["cube.macs_8bit"] = rate(costs.cube.macs_8bit);
    figures["cube.macs_16bit"] = rate(costs.cube.macs_16bit);
    figures["cube.macs_32bit"] = rate(costs.cube.macs_32bit);
}

void add_memory(Figures& figures, Costs& costs) {
    for (size_t i = 0; i < kRouteCount; ++i) {
        const std::string prefix = std::string("transfer.") + kRoutes[i];
        Costs::Transfer& transfer = costs.transfers[i];
        figures[prefix + ".bytes_per_cycle"] = rate(transfer.bytes_per_cycle);
        figures[prefix + ".setup"] = cycles(transfer.setup);
        figures[prefix + ".drain"] = cycles(transfer.drain);
        figures[prefix + ".minimum"] = cycles(transfer.minimum);
    }
    figures["transfer.img2col_drain"] = cycles(costs.img2col_drain);
    Costs::Memory& memory = costs.memory;
    figures["memory.l2_bytes"] = {&memory.l2_bytes, 4096, 1e10};
    figures["memory.l2_starts_warm"] = {&memory.l2_starts_warm, 0, 1};
    figures["memory.line_bytes"] = {&memory.line_bytes, 32, 4096};
    figures["memory.fill_bytes"] = {&memory.fill_bytes, 32, 4096};
    figures["memory.l2_gb_per_s"] = rate(memory.l2_gb_per_s);
    figures["memory.hbm_gb_per_s"] = rate(memory.hbm_gb_per_s);
    figures["memory.hbm_write_gb_per_s"] = rate(memory.hbm_write_gb_per_s);
    figures["memory.store_latency"] = cycles(memory.store_latency);
    figures["memory.fixpipe_latency"] = cycles(memory.fixpipe_latency);
    figures["memory.hbm_latency"] = cycles(memory.hbm_latency);
    figures["memory.issue_minimum"] = cycles(memory.issue_minimum);
    figures["memory.reads_bypass_l2"] = {&memory.reads_bypass_l2, 0, 1};
    figures["memory.same_address"] = cycles(memory.same_address);
    figures["memory.burst"] = cycles(memory.burst);
    figures["memory.unaligned_bytes"] = cycles(memory.unaligned_bytes);
    figures["memory.vector_miss"] = cycles(memory.vector_miss);
    figures["memory.cube_miss"] = cycles(memory.cube_miss);
    figures["memory.l1_conflict"] = {&memory.l1_conflict, 0, 1};
}

}  // namespace

Figures figures_of(Target& target, double& clock_mhz, Costs& costs) {
    Figures figures;
    figures["clock_mhz"] = {&clock_mhz, 1, 1e5};
    figures["accuracy.faster"] = {&costs.accuracy.faster, 0, 0.5};
    figures["accuracy.slower"] = {&costs.accuracy.slower, 0, 10};
    figures["accuracy.cold_start"] = cycles(costs.accuracy.cold_start);
    add_target(figures, target);
    add_control(figures, costs);
    add_arithmetic(figures, costs);
    add_memory(figures, costs);
    return figures;
}

}  // namespace aicsim::models
