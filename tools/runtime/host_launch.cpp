#include "tools/runtime/host_launch.hpp"

#include <fmt/format.h>

#include <cstring>

#include "sim/compile/ascend_c_library.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/raw_arguments.hpp"
#include "sim/launch/record_file.hpp"
#include "sim/text/source_text.hpp"

namespace aicsim::runtime {
namespace {

using ParameterKind = sim::Parameter::Kind;

class HostProgram : public sim::KernelProgram {
public:
    HostProgram(sim::CoreEntries entries, models::GlobalMemory& gm, std::function<void(void*)> enter)
        : KernelProgram(entries, gm), enter_(std::move(enter)) {}

private:
    void call(const sim::Entry& entry, const isa::CoreInfo& /*core*/) override { enter_(entry.address); }

    std::function<void(void*)> enter_;
};

}  // namespace

HostLaunch::HostLaunch(const abi::LaunchRequest& request, Configuration configuration,
                       const models::GlobalMemory& gm)
    : kernel_(HostKernel::of(request)),
      configuration_(std::move(configuration)),
      call_(request.call),
      closure_(request.closure) {
    if (!kernel_.module.file.empty() && request.closure_bytes > 0) {
        closure_copy_.resize(request.closure_bytes / sizeof(Chunk) + 1);
        closure_ = std::memcpy(closure_copy_.data(), request.closure, request.closure_bytes);
    }
    for (size_t i = 0; i < request.count; ++i) {
        const sim::Parameter& parameter = kernel_.entry().parameters[i];
        const std::string name = parameter.name.empty() ? fmt::format("arg{}", i) : parameter.name;
        const auto* value = static_cast<const std::byte*>(request.arguments[i].value);
        if (parameter.kind != ParameterKind::Record) take(name, parameter, value, gm);
        for (const sim::Parameter& member : parameter.members)
            take(name + member.name, member, value + member.offset, gm);
    }
}

void HostLaunch::take(std::string name, const sim::Parameter& parameter, const void* value,
                      const models::GlobalMemory& gm) {
    const uint64_t bits = sim::bits_of({value, parameter.bytes});
    const bool is_pointer = parameter.kind == ParameterKind::Pointer;
    if (is_pointer) pointers_.emplace(bits, name);
    arguments_.push_back({std::move(name), &parameter, bits, is_pointer || gm.owner(bits) != nullptr});
}

std::optional<sim::Location> HostLaunch::submission() const {
    const sim::SourceLine& line = configuration_.line;
    if (line.line == 0) return std::nullopt;
    sim::Location location{line, fmt::format("launches `{}`", kernel_.entry().name)};
    for (const sim::UserFile& file : kernel_.module.objects.front().files) {
        if (file.name == line.file) location.text = sim::line_of(file.text, line.line);
    }
    return location;
}

std::unique_ptr<models::Program> HostLaunch::program(models::GlobalMemory& gm) const {
    return std::make_unique<HostProgram>(kernel_.entries, gm,
                                         [this](void* entry) { call_(entry, closure_); });
}

sim::KernelResult HostLaunch::identified(sim::KernelResult result, const models::Chip& chip) const {
    result.file = kernel_.module.objects.front().files.front().name;
    result.entry = kernel_.entry().name;
    result.arch = isa::name(kernel_.module.arch);
    result.arch_reason = kernel_.module.arch_reason;
    result.chip = chip.name;
    result.core = isa::name(kernel_.kind);
    result.blocks = static_cast<int>(blocks());
    if (const sim::CompiledKernel& object = kernel_.module.objects.front(); sim::is_ascend_c(object))
        result.ascend_c = {.auto_sync = object.build.has_auto_sync, .auto_sync_reason = "as it was built"};
    // An address is kept out of reports.
    for (const Argument& argument : arguments_) {
        if (!argument.is_address)
            result.args.emplace_back(argument.name,
                                     sim::scalar_text(*argument.parameter->type, argument.bits));
    }
    for (sim::Finding& finding : result.findings) finding.args = result.args;
    return result;
}

std::string HostLaunch::section(const sim::InputLog& log, models::TaskId task) const {
    const sim::Module& module = kernel_.module;
    if (module.file.empty()) return {};
    sim::Witness launch{.entry = kernel_.entry().name, .blocks = static_cast<int>(blocks())};
    for (const auto& [name, parameter, bits, is_address] : arguments_) {
        const bool is_pointer = parameter->kind == ParameterKind::Pointer;
        if (!is_address) {
            launch.args.emplace_back(name, sim::scalar_text(*parameter->type, bits));
        } else if (bits == 0 || !is_pointer) {
            launch.args.emplace_back(name, bits == 0 ? sim::kNullPointer : sim::kInventedAddress);
        }
        if (is_address)
            log.describe(task, name, bits, is_pointer ? parameter->type : std::nullopt, launch.args);
    }
    const bool is_mixed = module.objects.size() > 1;
    return sim::section_of({.file = module.file,
                            .arch = module.arch,
                            .core = is_mixed ? isa::LaunchKind::Mixed : kernel_.kind,
                            .include_folders = module.include_folders,
                            .defines = module.defines},
                           launch);
}

}  // namespace aicsim::runtime
