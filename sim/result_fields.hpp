// The JSON name of each field of a result, stated once for writing and for reading.
//
//   required  always written; a report without it is refused
//   field     always written; absent in a report, it keeps its default
//   sparse    left out when empty, zero or false
//   derived   written for scripts and never read
#pragma once

#include <span>

#include "sim/explanation_fields.hpp"
#include "sim/picture_fields.hpp"
#include "sim/result.hpp"

namespace aicsim::sim::fields {

// The spelling of an enumeration's values, in order.
inline std::span<const std::string_view> names_of(Severity /*value*/) {
    return kSeverityNames;
}

inline std::span<const std::string_view> names_of(StopCause /*value*/) {
    return models::kStopCauseNames;
}

inline std::span<const std::string_view> names_of(isa::Pipe /*value*/) {
    static const auto names = [] {
        std::array<std::string_view, isa::kPipeCount> all;
        for (size_t i = 0; i < all.size(); ++i) all.at(i) = isa::name(static_cast<isa::Pipe>(i));
        return all;
    }();
    return names;
}

void describe(auto& io, SourceLine& line) {
    io.required("file", line.file);
    io.required("line", line.line);
}

void describe(auto& io, Caller& caller) {
    describe(io, static_cast<SourceLine&>(caller));
    io.sparse("text", caller.text);
    io.sparse("column", caller.column);
}

void describe(auto& io, Location& location) {
    describe(io, static_cast<SourceLine&>(location));
    io.field("label", location.label);
    io.sparse("text", location.text);
    io.sparse("column", location.column);
    io.sparse("length", location.length);
    io.sparse("callers", location.callers);
    io.sparse("library", location.library);
    io.sparse("call", location.api_call);
    io.sparse("origins", location.origins);
}

void describe(auto& io, TaskLabel& task) {
    io.required("number", task.number);
    io.field("kernel", task.kernel);
    io.field("rank", task.rank);
}

void describe(auto& io, MissingOrder& order) {
    io.required("from", order.from);
    io.required("to", order.to);
    io.sparse("id", order.id);
}

void describe(auto& io, Insertion& insertion) {
    describe(io, static_cast<SourceLine&>(insertion));
    io.required("column", insertion.column);
    io.required("text", insertion.text);
}

void describe(auto& io, RaceWitness& witness) {
    io.field("reordered", witness.was_reordered);
    io.required("changes_output", witness.changes_output);
    io.sparse("buffer", witness.buffer);
    io.sparse("index", witness.index);
    io.sparse("elements", witness.elements);
    io.sparse("intended", witness.intended);
    io.sparse("got", witness.got);
    io.sparse("failure", witness.failure);
    io.sparse("command", witness.command);
}

void describe(auto& io, Finding& finding) {
    io.required("rule", finding.rule);
    io.required("severity", finding.severity);
    io.field("message", finding.message);
    io.field("locations", finding.locations);
    io.sparse("notes", finding.notes);
    io.field("args", finding.args);
    io.sparse("blocks", finding.blocks);
    io.field("count", finding.count);
    io.field("fix", finding.fix);
    io.sparse("cycles_saved", finding.cycles_saved);
    io.sparse("edits", finding.edits);
    io.sparse("proposal", finding.proposal);
    io.sparse("command", finding.command);
    io.sparse("witness", finding.witness);
    io.sparse("margin_cycles", finding.margin_cycles);
    io.sparse("depends_on_data", finding.depends_on_data);
    io.sparse("missing_order", finding.missing_order);
    io.sparse("flag", finding.flag);
    io.sparse("pipes", finding.pipes);
    io.sparse("relied_on", finding.relied_on);
    io.sparse("doubtful_args", finding.doubtful_args);
    io.sparse("cause", finding.cause);
    io.sparse("in_baseline", finding.in_baseline);
    io.sparse("task", finding.task);
}

void describe(auto& io, EventUse& use) {
    io.required("from", use.from);
    io.required("to", use.to);
    io.field("peak", use.peak);
}

void describe(auto& io, Coverage& coverage) {
    io.derived("sites", coverage.sites());
    io.derived("reached", coverage.reached.size());
    io.lines("reached_lines", coverage.reached);
    io.lines("unreached_lines", coverage.unreached);
}

void describe(auto& io, Explored& explored) {
    io.field("launches", explored.launches);
    io.field("blocks", explored.blocks);
    io.field("branches", explored.branches);
    io.field("branches_taken", explored.branches_taken);
    io.field("unfinished", explored.unfinished);
    io.lines("one_way_lines", explored.one_way);
}

void describe(auto& io, Obstacle& obstacle) {
    io.required("reason", obstacle.reason);
    io.field("cause", obstacle.cause);
    io.sparse("detail", obstacle.detail);
    io.sparse("location", obstacle.location);
    io.sparse("in_baseline", obstacle.in_baseline);
    io.sparse("task", obstacle.task);
}

void describe(auto& io, ProgramSummary::KernelTime& time) {
    io.required("kernel", time.kernel);
    io.field("tasks", time.tasks);
    io.field("blocks", time.blocks);
    io.field("core_cycles", time.core_cycles);
    io.field("critical_cycles", time.critical_cycles);
}

void describe(auto& io, ProgramSummary::Link& link) {
    io.required("task", link.task);
    io.field("begin", link.begin);
    io.field("end", link.end);
    io.sparse("waited_for_cores", link.waited_for_cores);
}

void describe(auto& io, ProgramSummary::Cores& cores) {
    io.required("core", cores.core);
    io.field("available", cores.available);
    io.field("used", cores.used);
    io.field("busy_cycles", cores.busy_cycles);
    io.field("idle_cycles", cores.idle_cycles);
}

void describe(auto& io, ProgramSummary::Unjudged& kernel) {
    io.required("kernel", kernel.kernel);
    io.field("reason", kernel.reason);
    io.field("tasks", kernel.tasks);
}

void describe(auto& io, ProgramSummary& program) {
    io.field("runtime", program.runtime);
    io.field("tasks", program.tasks);
    io.field("passed_over", program.passed_over);
    io.field("kernels", program.kernels);
    io.field("critical_chain", program.critical_chain);
    io.field("cores", program.cores);
    io.sparse("stepped_over", program.stepped_over);
}

void describe(auto& io, models::PipeTime& pipe) {
    io.field("busy", pipe.busy);
    io.field("stalled", pipe.stalled);
    io.field("instructions", pipe.instructions);
    io.sparse("issuing", pipe.issuing);
}

void describe(auto& io, std::array<models::PipeTime, isa::kPipeCount>& pipes) {
    for (size_t i = 0; i < pipes.size(); ++i) {
        const auto pipe = static_cast<isa::Pipe>(i);
        const bool unused_engine = pipe == isa::Pipe::Dma && pipes.at(i).instructions == 0;
        if (io.is_reading() || !unused_engine) io.field(isa::name(pipe), pipes.at(i));
    }
}

void describe(auto& io, models::CoreTime& core) {
    io.required("name", core.name);
    io.field("pipes", core.pipes);
}

void describe(auto& io, models::Assumption& assumption) {
    io.required("figure", assumption.figure);
    io.field("share", assumption.share);
}

void describe(auto& io, models::Timing& timing) {
    io.required("cycles", timing.cycles);
    io.field("microseconds", timing.microseconds);
    io.sparse("range_microseconds", timing.range_microseconds);
    io.sparse("assumed", timing.assumed);
    io.field("cores", timing.cores);
    io.sparse("jammed_queues", timing.jammed_queues);
}

void describe(auto& io, AscendCBuild::Case& one) {
    io.field("args", one.choice);
    io.field("tiling_key", one.tiling_key);
    io.field("tiling", one.tiling);
}

void describe(auto& io, AscendCBuild& build) {
    io.field("auto_sync", build.auto_sync);
    io.field("auto_sync_reason", build.auto_sync_reason);
    io.sparse("cases", build.cases);
}

void describe(auto& io, KernelResult& kernel) {
    io.required("file", kernel.file);
    io.field("entry", kernel.entry);
    io.field("arch", kernel.arch);
    io.field("arch_reason", kernel.arch_reason);
    io.field("chip", kernel.chip);
    io.field("core", kernel.core);
    io.field("blocks", kernel.blocks);
    io.sparse("ranks", kernel.ranks);
    io.sparse("ascend_c", kernel.ascend_c);
    io.field("args", kernel.args);
    io.derived("verdict", std::string(kVerdictNames.at(isa::index_of(kernel.verdict()))));
    if (kernel.verdict() == Verdict::Incomplete) io.derived("reason", kernel.obstacle->reason);
    io.sparse("obstacle", kernel.obstacle);
    io.field("instructions", kernel.instructions);
    io.field("coverage", kernel.coverage);
    io.sparse("explored", kernel.explored);
    if (io.is_reading()) kernel.tells_callers_apart = false;
    io.sparse("tells_callers_apart", kernel.tells_callers_apart);
    io.required("findings", kernel.findings);
    io.sparse("silenced", kernel.silenced);
    io.field("events", kernel.events);
    io.sparse("timing", kernel.timing);
    io.sparse("explanation", kernel.explanation);
    io.sparse("program", kernel.program);
    io.sparse("schedule", kernel.schedule);
    io.sparse("variant", kernel.variant);
    io.sparse("fastest", kernel.is_fastest);
    io.sparse("picture", kernel.picture);
}

void describe(auto& io, Shard& shard) {
    io.required("index", shard.index);
    io.required("count", shard.count);
}

void describe(auto& io, Report& report) {
    io.sparse("shard", report.shard);
    io.required("kernels", report.kernels);
}

}  // namespace aicsim::sim::fields
