// One launch of a kernel on given inputs.
#pragma once

#include <set>

#include "sim/launch/inputs.hpp"
#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

struct Experiment;
class OutputFile;

struct LaunchOptions {
    std::optional<int> blocks;  // instead of the settings'
    bool timed = true;
    bool needs_values = true;  // if not, it runs as with --values off
    models::Timeline* timeline = nullptr;
    std::vector<models::Observer*> observers;
    OutputFile* dump = nullptr;  // for sim::Dump
    Arguments saves;             // buffers, and the files to write them to

    Inspection inspection;
    const Experiment* experiment = nullptr;
    std::string* section = nullptr;  // receives the launch for --record

    uint64_t filled_bytes_limit = UINT64_MAX;
    uint64_t* checker_effort = nullptr;
    const models::SyncEdits* edits = nullptr;
    models::SyncAdditions* additions = nullptr;
    // With a tap no checker watches, and the result has only its obstacle.
    models::CallTap* tap = nullptr;
};

struct Launched {
    KernelResult result;
    // The numbers that the launch used, given or invented, but none from a file.
    std::set<InputKey> consulted;
    std::map<size_t, isa::Type> element_types;  // of invented buffers, by slot
    std::set<InputKey> followed_addresses;
    uint64_t filled_bytes = 0;
    bool misses_gm = false;             // an instruction named an address that lies in no buffer
    std::set<size_t> descriptors_read;  // by slot
    std::set<size_t> shared_slots;      // see Ranks
};

// Throws std::runtime_error for an input that cannot be used.
Launched launch(const Kernel& kernel, const Inputs& inputs, const LaunchOptions& options);

}  // namespace aicsim::sim
