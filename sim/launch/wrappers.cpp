#include "sim/launch/wrappers.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "isa/numbers/values.hpp"
#include "sim/compile/host_build.hpp"
#include "sim/compile/source_facts.hpp"
#include "sim/launch/bound_program.hpp"
#include "sim/launch/raw_arguments.hpp"
#include "sim/launch/worker.hpp"
#include "sim/source/object_file.hpp"
#include "sim/source/symbol_names.hpp"

namespace aicsim::sim {
namespace {

using Launches = std::vector<KernelResult>;

// A value that comes out the same for each of these does not depend on the wrapper's parameters.
constexpr int64_t kProbes[] = {16, 1, 1 << 20};
constexpr size_t kProbedWords = 1024;
constexpr unsigned kWrapperSeconds = 5;
constexpr char kOpen = '?';
constexpr uint64_t kLowestAddress = uint64_t{1} << 40U;

int recorded_blocks = 0;
Launches recorded;

bool is_stub(const ObjectFile& file, const Function& function) {
    return std::ranges::any_of(file.callees(function), [](const Function* callee) {
        return callee->symbol.starts_with("_ZN6aicsim4host5enter");
    });
}

// A function that takes no buffer is a whole program, which may do more than launch.
bool is_wrapper(const LoadedKernel& host, const Entry& entry) {
    const ObjectFile& file = *host.file;
    const Function& function = *file.function_at(reinterpret_cast<uintptr_t>(entry.address) - host.base);
    return entry.name != "main" &&
           std::ranges::count(entry.parameters, Parameter::Kind::Pointer, &Parameter::kind) > 0 &&
           !is_stub(file, function) &&
           std::ranges::any_of(file.reachable_from(function),
                               [&](const Function* reached) { return is_stub(file, *reached); });
}

// The memory is the caller's, so that no two calls pass the same pointers.
Launches call_wrapper(const Entry& wrapper, int64_t probe, models::GlobalMemory& gm) {
    const Signature signature = global_signature(wrapper, {});
    Inputs inputs;
    for (size_t slot = 0; slot < signature.slots.size(); ++slot) {
        if (signature.slots[slot].kind != Slot::Kind::Scalar) continue;
        const Number number = Number::of(probe);
        inputs.numbers[{slot}] =
            number.fits(*signature.slots[slot].type)
                ? number
                : Number::of(signature.slots[slot].type == isa::Type::Bool ? 0 : INT8_MAX);
    }
    Binding binding(signature, inputs, gm);
    // A wrapper may take its settings from a struct that it is pointed to. No byte is the same for every
    // probe.
    for (size_t slot = 0; slot < signature.slots.size(); ++slot) {
        if (signature.slots[slot].kind != Slot::Kind::Buffer) continue;
        std::fill_n(reinterpret_cast<int32_t*>(binding.word(slot)), kProbedWords,
                    probe > INT8_MAX ? 0x01010101 : probe);
    }
    make_global_program({.vector = &wrapper}, binding)->run({});
    return std::exchange(recorded, {});
}

void keep_what_agrees(KernelResult& launch, const KernelResult& other) {
    for (size_t i = 0; i < launch.args.size() && i < other.args.size(); ++i) {
        std::string& digits = launch.args[i].second;
        const std::string& others = other.args[i].second;
        for (size_t at = 0; at < digits.size(); ++at) {
            if (at >= others.size() || digits[at] != others[at]) digits[at] = kOpen;
        }
    }
}

// Empty unless both calls launched the same kernels in the same order.
Launches in_common(Launches launches, const Launches& others) {
    if (!std::ranges::equal(launches, others, {}, &KernelResult::entry, &KernelResult::entry)) return {};
    for (size_t i = 0; i < launches.size(); ++i) {
        keep_what_agrees(launches[i], others[i]);
        if (launches[i].blocks != others[i].blocks) launches[i].blocks = 0;
    }
    return launches;
}

void die_if_stuck() {
    std::signal(SIGALRM, SIG_DFL);
    alarm(kWrapperSeconds);
}

Launches probe_wrapper(const Entry& wrapper) {
    die_if_stuck();
    models::GlobalMemory gm;
    Launches launches = call_wrapper(wrapper, kProbes[0], gm);
    for (const int64_t probe : std::span(kProbes).subspan(1))
        launches = in_common(std::move(launches), call_wrapper(wrapper, probe, gm));
    return launches;
}

Launches probe_wrappers(const CompiledKernel& compiled, const Limits& limits) {
    const int nowhere = open("/dev/null", O_RDWR);
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, descriptor);
    unsetenv("AICSIM_OPTIONS");
    die_if_stuck();
    const LoadedKernel& host = load_kernel(compiled);
    alarm(0);
    Launches all;
    for (const Entry& entry : host.entries) {
        if (!is_wrapper(host, entry)) continue;
        std::ranges::move(Worker([&] { return probe_wrapper(entry); }, {}, limits).finish(),
                          std::back_inserter(all));
    }
    return all;
}

Launches launches_in(const CompileRequest& request, const Limits& limits) {
    try {
        if (!inspect_source(request).has_launches) return {};
        const CompiledKernel host = compile_for_recording(request);
        return Worker([&] { return probe_wrappers(host, limits); }, {}, limits).finish();
    } catch (const CompileError&) {
        return {};
    }
}

// Of a parameter, or of one of its members. Empty if it is open.
std::string text_of(const Parameter& part, const std::string& digits) {
    if (part.kind == Parameter::Kind::Record || digits.size() < 2 * (part.offset + part.bytes)) return {};
    const std::string own = digits.substr(2 * part.offset, 2 * part.bytes);
    if (own.find(kOpen) != std::string::npos) return {};
    uint64_t bits = 0;
    for (size_t byte = 0; byte < part.bytes; ++byte)
        bits |= std::stoull(own.substr(2 * byte, 2), nullptr, 16) << 8 * byte;
    if (part.kind == Parameter::Kind::Pointer) return bits == 0 ? std::string(kNullPointer) : "";
    // An address from the runtime, such as rtGetC2cCtrlAddr's, means nothing outside the wrapper's process.
    const bool is_address =
        !isa::is_float(*part.type) && bits >= kLowestAddress && bits < kLowestAddress << 8U;
    return is_address ? "" : scalar_text(*part.type, bits);
}

bool has_range(const Settings& settings, const std::string& name, size_t position) {
    return std::ranges::any_of(settings.ranges, [&](const auto& range) {
        return range.first == name || range.first == name + '?' || range.first == std::to_string(position);
    });
}

// They go first, since a later argument overrides an earlier one.
void add_fixed_arguments(Settings& settings, const Entry& entry, const Arguments& recorded_digits) {
    Arguments fixed;
    size_t next_member = entry.parameters.size();
    for (size_t i = 0; i < std::min(recorded_digits.size(), entry.parameters.size()); ++i) {
        const Parameter& parameter = entry.parameters[i];
        const auto add = [&](const Parameter& part, const std::string& name, size_t position) {
            const std::string text = text_of(part, recorded_digits[i].second);
            if (!text.empty() && !has_range(settings, name, position))
                fixed.emplace_back(std::to_string(position), text);
        };
        add(parameter, parameter.name, i);
        for (const Parameter& member : parameter.members)
            add(member, parameter.name + member.name, next_member++);
    }
    settings.args.insert(settings.args.begin(), fixed.begin(), fixed.end());
}

}  // namespace

Wrappers::Wrappers(const Settings& settings) {
    std::vector<std::string> files{settings.file};
    files.insert(files.end(), settings.includers.begin(), settings.includers.end());
    for (const std::string& file : files)
        std::ranges::move(launches_in(request_for(settings, file), settings.limits),
                          std::back_inserter(launches_));
}

KernelFile Wrappers::applied_to(KernelFile file, const CoreEntries& entries) const {
    const Entry& entry = *entries.all().front();
    Launches launches = launches_;
    std::erase_if(launches,
                  [&](const KernelResult& launch) { return launch.entry != demangled(entry.symbol); });
    if (launches.empty()) return file;

    Settings& settings = file.settings;
    const bool user_gave_blocks = settings.blocks.has_value();
    KernelResult common = launches.front();
    for (const KernelResult& launch : launches) {
        keep_what_agrees(common, launch);
        if (user_gave_blocks || launch.blocks == 0 || settings.blocks == launch.blocks) continue;
        if (!settings.blocks) {
            settings.blocks = launch.blocks;
        } else if (std::ranges::count(settings.other_blocks, launch.blocks) == 0) {
            settings.other_blocks.push_back(launch.blocks);
        }
    }
    add_fixed_arguments(settings, entry, common.args);
    // `run` reads no other file's wrappers, so a command must spell out what they have fixed.
    if (!settings.includers.empty()) settings.command_line.reset();
    return file;
}

extern "C" void aicsim_record_configuration(int64_t blocks, void* /*stream*/) {
    recorded_blocks = blocks >= 1 && blocks <= kMostBlocks ? static_cast<int>(blocks) : 0;
}

extern "C" void aicsim_record_launch(const abi::LaunchRequest* request) {
    KernelResult launch{.entry = demangled(enclosing_symbol(request->local_type)), .blocks = recorded_blocks};
    for (const abi::LaunchArgument& argument : std::span(request->arguments, request->count)) {
        std::string& digits = launch.args.emplace_back(std::to_string(launch.args.size()), "").second;
        for (const uint8_t byte : std::span(static_cast<const uint8_t*>(argument.value), argument.bytes))
            digits += fmt::format("{:02x}", byte);
    }
    recorded.push_back(std::move(launch));
}

}  // namespace aicsim::sim
