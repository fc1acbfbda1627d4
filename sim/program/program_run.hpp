// One run of a whole program, or of one of its tasks, with every checker watching.
#pragma once

#include "sim/program/rank_runtime.hpp"

namespace aicsim::sim {

struct Experiment;
class OutputFile;

struct ProgramOptions {
    models::Timeline* timeline = nullptr;
    OutputFile* dump = nullptr;
    Arguments saves;
    std::string records_folder;  // see write_simpler_records
    std::string record;          // see write_record
    std::set<TaskPair> dropped_edges;
    // This task alone is checked and timed, on what the tasks before it leave.
    std::optional<TaskLabel> only_task;
    Inspection inspection;
    const Experiment* experiment = nullptr;
    std::string command;  // that runs the program as it is run now
};

// Throws std::runtime_error for an input that cannot be used.
KernelResult run_program(LoadedProgram& program, const ProgramOptions& options);

}  // namespace aicsim::sim
