// A kernel that is compiled, loaded and ready to launch.
#pragma once

#include "models/chip.hpp"
#include "sim/compile/source_facts.hpp"
#include "sim/launch/program.hpp"
#include "sim/launch/settings.hpp"
#include "sim/launch/signature.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

// What the entries of a file, or of a pair of files, share.
struct KernelFile {
    Settings settings;
    models::Chip chip;
    isa::LaunchKind kind = isa::LaunchKind::Vector;
    std::vector<CompiledKernel> objects;  // one for each kind of core
    std::vector<WrittenEntry> written_entries;
    // For the entries that only the other target has, where nothing says which target is meant.
    std::vector<Settings> on_other_target;

    // `settings` has its defaults. Throws CompileError or std::runtime_error with the cause.
    static KernelFile compile(const Settings& settings);
    // Empty for host code.
    static std::optional<KernelFile> compile_if_kernel(const Settings& settings);

    // Loads the objects. The entries that the settings select; it throws if there is none.
    [[nodiscard]] std::vector<CoreEntries> entries() const;
    // Whether the source gives it no statement for any target, as with a kernel that only warms the device
    // up.
    [[nodiscard]] bool is_written_empty(const CoreEntries& entry) const;
    [[nodiscard]] KernelResult blank_result(const CoreEntries& entry) const;
};

struct Kernel {
    // Throws std::runtime_error with the cause.
    Kernel(const KernelFile& compiled, CoreEntries selected);

    const KernelFile& file;
    CoreEntries entries;
    Signature signature;
    std::unique_ptr<SourceMap> sources;
};

// `file` is the settings' own or its partner.
CompileRequest request_for(const Settings& settings, const std::string& file);

// Tells kernels from host code without compiling. Throws CompileError if the file cannot be read.
bool holds_kernel(const Settings& settings);

// The entries' names, for a message.
std::string list_names(const std::vector<CoreEntries>& entries);

}  // namespace aicsim::sim
