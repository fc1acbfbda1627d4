// The JSON names of an explanation's fields; see result_fields.hpp.
#pragma once

#include "sim/explanation.hpp"

namespace aicsim::sim::fields {

void describe(auto& io, Explanation::PathLine& line) {
    io.sparse("file", line.file);
    io.sparse("line", line.line);
    io.field("what", line.what);
    io.sparse("core", line.core);
    io.sparse("pipe", line.pipe);
    io.field("cycles", line.cycles);
}

void describe(auto& io, Explanation::StallLine& line) {
    io.field("file", line.file);
    io.field("line", line.line);
    io.field("core", line.core);
    io.field("pipe", line.pipe);
    io.field("cause", line.cause);
    io.field("awaited", line.awaited);
    io.sparse("signal_file", line.signal_file);
    io.sparse("signal_line", line.signal_line);
    io.sparse("critical", line.is_critical);
    io.field("cycles", line.cycles);
}

void describe(auto& io, Explanation::Bound& bound) {
    io.field("core", bound.core);
    io.field("pipe", bound.pipe);
    io.field("cycles", bound.cycles);
}

void describe(auto& io, Explanation::Rates& rates) {
    io.field("gm_bytes", rates.gm_bytes);
    io.field("gm_gb_per_s", rates.gm_gb_per_s);
    io.field("l2_peak_gb_per_s", rates.l2_peak_gb_per_s);
    io.field("l2_hit_ratio", rates.l2_hit_ratio);
    io.field("hbm_bytes", rates.hbm_bytes);
    io.field("hbm_gb_per_s", rates.hbm_gb_per_s);
    io.field("hbm_peak_gb_per_s", rates.hbm_peak_gb_per_s);
    io.field("flops", rates.flops);
    io.field("tflops", rates.tflops);
    io.field("peak_tflops", rates.peak_tflops);
}

void describe(auto& io, Explanation::Balance& balance) {
    io.field("core", balance.core);
    io.field("used", balance.used);
    io.field("available", balance.available);
    io.field("first", balance.first);
    io.field("mean", balance.mean);
    io.field("last", balance.last);
}

void describe(auto& io, Explanation::MemoryUse& use) {
    io.field("memory", use.memory);
    io.field("peak", use.peak);
    io.field("capacity", use.capacity);
}

void describe(auto& io, Explanation& explanation) {
    io.field("verdict", explanation.verdict);
    io.field("hints", explanation.hints);
    io.field("bound", explanation.bound);
    io.field("critical_path", explanation.critical_path);
    io.field("stalls", explanation.stalls);
    io.field("rates", explanation.rates);
    io.field("balance", explanation.balance);
    io.field("memories", explanation.memories);
}

}  // namespace aicsim::sim::fields
