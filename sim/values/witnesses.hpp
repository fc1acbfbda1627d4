// Whether each race matters: what it does to the output, and how near in time it comes.
#pragma once

#include "sim/experiment.hpp"
#include "sim/inspection.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

struct WitnessedRun {
    Rerun rerun;
    SourceMap& sources;
    std::string command;  // that makes the same run
    // The options with which that command saves a buffer, which is given this size unless that is zero.
    std::function<std::string(const std::string& buffer, uint64_t bytes)> saving;
};

bool is_race(const Finding& finding);

// Takes one run, and one more for each pair of lines, up to `most_pairs` of them.
void add_witnesses(std::span<Finding* const> races, const WitnessedRun& run, size_t most_pairs);

// For all the races of a lone launch or program, as far as its length allows. It orders them too.
void add_witnesses_in_budget(KernelResult& result, const WitnessedRun& run, Witnesses which);

// Within each severity, races change places so that the most dangerous comes first.
void order_by_danger(std::vector<Finding>& findings);

// Runs again without TPRINT, and warns of the races that only its drain hides.
void add_races_behind_prints(KernelResult& result, const Rerun& rerun);

}  // namespace aicsim::sim
