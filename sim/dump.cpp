#include "sim/dump.hpp"

#include <nlohmann/json.hpp>

namespace aicsim::sim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kDumpVersion = 1;
constexpr std::array kOpcodes{"data",           "set",        "wait",       "barrier",     "barrier-all",
                              "cross-set",      "cross-wait", "intra-set",  "intra-wait",  "get-buffer",
                              "release-buffer", "poll",       "flush-line", "flush-cache", "data-barrier"};
constexpr std::array kKinds{"read", "write", "atomic", "poll"};
constexpr std::array kRoles{"data", "padding", "temporary", "scratch"};
constexpr std::array kUnitFlags{"off", "partial", "final"};

Json describe(const isa::Access& access, const models::CoreView& core, const models::GlobalMemory& gm) {
    const isa::Region& region = access.region;
    Json described{{"kind", kKinds.at(isa::index_of(access.kind))},
                   {"role", kRoles.at(isa::index_of(access.role))},
                   {"memory", isa::name(region.space())},
                   {"begin", region.begin()},
                   {"bytes", region.run_bytes()},
                   {"repeats", Json::array()},
                   {"alignment", access.alignment}};
    for (const auto& [count, stride] : region.dimensions()) described["repeats"].push_back({count, stride});
    if (region.space() != isa::Space::Gm) {
        described["owner"] = core.owner[isa::index_of(region.space())];
    } else {
        const models::Buffer* buffer = gm.owner(region.begin());
        described["owner"] = buffer != nullptr ? buffer->name : "";
        described["begin"] = buffer != nullptr ? static_cast<int64_t>(region.begin() - buffer->address) : 0;
    }
    if (access.starts_after_barrier) described["after_barrier"] = true;
    if (access.ends_before_barrier) described["before_barrier"] = true;
    return described;
}

void describe(const isa::Work& work, Json& record) {
    if (const auto* vector = std::get_if<isa::VectorWork>(&work)) {
        record["vector_repeats"] = vector->repeats();
    } else if (const auto* matmul = std::get_if<isa::MatmulWork>(&work)) {
        record["matmul"] = {
            {"m", matmul->m}, {"k", matmul->k}, {"n", matmul->n}, {"accumulates", matmul->accumulates}};
    }
}

}  // namespace

Dump::Dump(OutputFile& out, SourceMap& sources, const models::GlobalMemory& gm, const Workload* workload)
    : out_(out), sources_(sources), gm_(gm), workload_(workload) {
    out_.write(Json{{"schema", kDumpVersion}}.dump() + '\n');
}

// Written at issue, so that what a deadlock holds back is there too, unless the bytes depend on data.
void Dump::on_issue(const models::CoreView& core, const isa::Instruction& instruction) {
    const uint64_t order = issued_[core.actor]++;
    if (!instruction.add_indexed_accesses) write(core, instruction, order);
}

void Dump::on_step(const models::Step& step) {
    if (step.instruction.add_indexed_accesses) write(step.core, step.instruction, step.order);
}

void Dump::write(const models::CoreView& core, const isa::Instruction& instruction, uint64_t order) {
    const auto [line, is_new] = lines_.try_emplace(instruction.site);
    if (is_new) line->second = sources_.locate(instruction.site, instruction.mnemonic);
    Json record{{"core", core.actor},
                {"block", core.block},
                {"kind", name(core.kind)},
                {"subblock", core.subblock},
                {"order", order},
                {"file", line->second.file},
                {"line", line->second.line},
                {"mnemonic", instruction.mnemonic},
                {"op", kOpcodes.at(isa::index_of(instruction.opcode))},
                {"pipe", name(instruction.pipe)}};
    if (workload_ != nullptr)
        record.update({{"task", workload_->label_of(core.task).number}, {"rank", core.device}});
    if (instruction.opcode != isa::Opcode::Data) {
        record.update({{"peer", name(instruction.peer)}, {"id", instruction.id}, {"mode", instruction.mode}});
    }
    if (instruction.hidden) record["hidden"] = true;
    if (instruction.inner_barrier) record["inner_barrier"] = true;
    if (instruction.unit_flag != isa::UnitFlag::Off)
        record["unit_flag"] = kUnitFlags.at(isa::index_of(instruction.unit_flag));
    describe(instruction.work, record);
    for (const isa::Access& access : instruction.accesses)
        record["accesses"].push_back(describe(access, core, gm_));
    out_.write(record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::unique_ptr<OutputFile> open_dump(const std::string& path) {
    return path.empty() ? nullptr : std::make_unique<OutputFile>(path);
}

}  // namespace aicsim::sim
