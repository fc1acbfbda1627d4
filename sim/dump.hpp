// Writes what a run issued as JSON lines: each instruction's source line, pipe, flags and exact bytes.
#pragma once

#include <map>

#include "models/execution/observer.hpp"
#include "models/global_memory.hpp"
#include "sim/output_file.hpp"
#include "sim/source_map.hpp"
#include "sim/workload.hpp"

namespace aicsim::sim {

class Dump : public models::Observer {
public:
    Dump(OutputFile& out, SourceMap& sources, const models::GlobalMemory& gm,
         const Workload* workload = nullptr);

    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override;
    void on_step(const models::Step& step) override;

private:
    void write(const models::CoreView& core, const isa::Instruction& instruction, uint64_t order);

    OutputFile& out_;
    SourceMap& sources_;
    const models::GlobalMemory& gm_;
    const Workload* workload_;
    std::map<isa::ActorId, uint64_t> issued_;
    std::map<isa::SiteId, SourceLine> lines_;
};

// Null for an empty path. The caller closes it. Throws std::runtime_error if the file cannot be written.
std::unique_ptr<OutputFile> open_dump(const std::string& path);

}  // namespace aicsim::sim
