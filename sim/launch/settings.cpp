#include "sim/launch/settings.hpp"

#include "sim/launch/build_folder.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

std::optional<isa::Arch> arch_of_folders(const fs::path& file) {
    std::optional<isa::Arch> nearest;
    std::error_code error;
    for (const fs::path& folder : fs::absolute(file, error).lexically_normal().parent_path()) {
        if (folder == "a2a3" || folder == "a5") nearest = parse_arch(folder.native());
    }
    return nearest;
}

// Beside the file, or in the sibling folder for the other kind of core.
std::string partner_by_name(const fs::path& file) {
    const std::string stem = file.stem();
    if (!stem.ends_with("_aic") && !stem.ends_with("_aiv")) return {};
    const std::string other = stem.ends_with('c') ? "aiv" : "aic";
    const std::string name = stem.substr(0, stem.size() - other.size()) + other + file.extension().string();
    for (const fs::path& candidate : {file.parent_path() / name, file.parent_path() / ".." / other / name}) {
        std::error_code error;
        if (fs::is_regular_file(candidate, error)) return candidate.lexically_normal();
    }
    return {};
}

}  // namespace

isa::Arch parse_arch(std::string_view text) {
    for (const isa::Arch arch : isa::kArchs) {
        if (text == isa::name(arch)) return arch;
    }
    throw std::runtime_error(fmt::format("`{}` is no target; choose a2a3 or a5", text));
}

isa::LaunchKind parse_core(std::string_view text) {
    using isa::LaunchKind;
    for (const LaunchKind kind : {LaunchKind::Vector, LaunchKind::Cube, LaunchKind::Mixed}) {
        if (text == isa::name(kind)) return kind;
    }
    throw std::runtime_error(fmt::format("`{}` is no kind of core; choose vector, cube or mixed", text));
}

Settings with_defaults(Settings settings) {
    if (const auto stated = settings.arch ? std::nullopt : target_of_generated(settings.file)) {
        settings.arch = stated;
        settings.arch_reason = "the build folder's .pto files say so";
    }
    if (!settings.arch) {
        const auto arch = arch_of_folders(settings.file);
        settings.arch = arch.value_or(isa::kDefaultArch);
        settings.is_arch_assumed = !arch;
        settings.arch_reason =
            arch ? fmt::format("the kernel is under a folder named {}", isa::name(*arch)) : "the default";
    }
    if (settings.core.value_or(isa::LaunchKind::Mixed) != isa::LaunchKind::Mixed) {
        settings.partner.clear();
    } else if (settings.partner.empty()) {
        settings.partner = partner_by_name(settings.file);
    }
    return settings;
}

KernelResult blank_result(const Settings& settings) {
    KernelResult result;
    result.file = settings.file;
    result.entry = settings.entry;
    result.arch = isa::name(settings.arch.value_or(isa::kDefaultArch));
    result.arch_reason = settings.arch_reason;
    if (settings.core) result.core = isa::name(*settings.core);
    result.blocks = settings.blocks.value_or(1);
    return result;
}

}  // namespace aicsim::sim
