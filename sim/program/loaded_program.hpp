// A program's orchestrations and kernels, compiled and loaded.
#pragma once

#include "models/chip.hpp"
#include "sim/launch/program.hpp"
#include "sim/launch/settings.hpp"
#include "sim/program/description.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

// The kernels that one task runs.
struct KernelTeam {
    std::array<int32_t, 3> ids;  // for the cube core and the two vector cores; negative for an idle one
    std::string name;
    CoreEntries entries;
    isa::LaunchKind kind = isa::LaunchKind::Vector;
    models::Build build;
    const Obstacle* obstacle = nullptr;  // why one of them cannot run
    uint32_t code = 0;
};

class LoadedProgram {
public:
    struct Orchestrator {
        const LoadedKernel* image = nullptr;
        void* adapter = nullptr;
        void* entry = nullptr;
        void* config = nullptr;
    };

    // Compiles `jobs` files at once. A kernel that fails is an obstacle only to the tasks that run it. Throws
    // CompileError or std::runtime_error with the cause.
    LoadedProgram(ProgramDescription whole, Settings given, int jobs);

    [[nodiscard]] const Orchestrator& orchestrator(size_t program) const {
        return orchestrators_.at(program);
    }
    // Throws Stop for an id that the program lacks, or that is for the other kind of core.
    const KernelTeam& team(size_t program, std::array<int32_t, 3> ids);
    [[nodiscard]] bool may_poll() const { return may_poll_; }
    [[nodiscard]] bool has_unusable_kernel() const { return has_unusable_kernel_; }

    const ProgramDescription description;
    const Settings settings;  // `file` is what the user named
    const models::Chip chip;
    std::unique_ptr<SourceMap> sources;

private:
    struct LoadedSource {
        const KernelSource* source = nullptr;
        const Entry* entry = nullptr;
        std::optional<Obstacle> obstacle;
    };

    [[nodiscard]] CompiledKernel compile_orchestrator(const ChipProgram& program) const;
    [[nodiscard]] CompiledKernel compile(const KernelSource& kernel) const;
    void load_orchestrator(const ChipProgram& program, CompiledKernel host_code);

    std::vector<Orchestrator> orchestrators_;
    std::map<std::pair<size_t, int>, LoadedSource> kernels_;
    std::map<std::pair<size_t, std::array<int32_t, 3>>, KernelTeam> teams_;
    bool may_poll_ = false, has_unusable_kernel_ = false;
};

}  // namespace aicsim::sim
