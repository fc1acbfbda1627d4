#include "sim/launch/wrappers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "isa/numbers/values.hpp"
#include "sim/compile/host_build.hpp"
#include "sim/compile/object_file.hpp"
#include "sim/compile/source_facts.hpp"
#include "sim/launch/bound_program.hpp"
#include "sim/launch/raw_arguments.hpp"
#include "sim/launch/worker.hpp"
#include "sim/source/symbol_names.hpp"

namespace aicsim::sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordedLaunch, entry, blocks, arguments)

namespace {

using Launches = std::vector<RecordedLaunch>;

// A value that comes out the same for each of these does not depend on the wrapper's parameters.
constexpr int64_t kProbes[] = {16, 1, 1 << 20};
constexpr size_t kProbedWords = 1024;
constexpr unsigned kWrapperSeconds = 5;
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
    kGlobalConvention.bind({.vector = &wrapper}, binding)->run({});
    return std::exchange(recorded, {});
}

void keep_what_agrees(RecordedLaunch& launch, const RecordedLaunch& other) {
    for (size_t i = 0; i < launch.arguments.size() && i < other.arguments.size(); ++i) {
        RecordedLaunch::Bytes& bytes = launch.arguments[i];
        const RecordedLaunch::Bytes& others = other.arguments[i];
        for (size_t at = 0; at < bytes.size(); ++at) {
            if (at >= others.size() || bytes[at] != others[at]) bytes[at] = RecordedLaunch::kOpen;
        }
    }
}

// None if the process crashes or hangs.
Launches in_own_process(const std::function<Launches()>& job, const Limits& limits) {
    const std::string answer =
        Worker([&] { return nlohmann::json(job()).dump(); }, limits).finish_with_text();
    return answer.empty() ? Launches() : nlohmann::json::parse(answer).get<Launches>();
}

// Empty unless both calls launched the same kernels in the same order.
Launches in_common(Launches launches, const Launches& others) {
    if (!std::ranges::equal(launches, others, {}, &RecordedLaunch::entry, &RecordedLaunch::entry)) return {};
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
        std::ranges::move(in_own_process([&] { return probe_wrapper(entry); }, limits),
                          std::back_inserter(all));
    }
    return all;
}

Launches launches_in(const CompileRequest& request, const Limits& limits) {
    try {
        if (!inspect_source(request).has_launches) return {};
        const CompiledKernel host = compile_for_recording(request);
        return in_own_process([&] { return probe_wrappers(host, limits); }, limits);
    } catch (const CompileError&) {
        return {};
    }
}

// Of a parameter, or of one of its members. Empty if it is open.
std::string text_of(const Parameter& part, const RecordedLaunch::Bytes& bytes) {
    if (part.kind == Parameter::Kind::Record || bytes.size() < part.offset + part.bytes) return {};
    uint64_t bits = 0;
    for (size_t byte = 0; byte < part.bytes; ++byte) {
        if (bytes[part.offset + byte] == RecordedLaunch::kOpen) return {};
        bits |= static_cast<uint64_t>(bytes[part.offset + byte]) << 8 * byte;
    }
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
void add_fixed_arguments(Settings& settings, const Entry& entry,
                         const std::vector<RecordedLaunch::Bytes>& arguments) {
    Arguments fixed;
    size_t next_member = entry.parameters.size();
    // A wrapper that allocates for itself gets nothing for the sizes that it is probed with.
    bool has_buffer = false;
    for (size_t i = 0; i < std::min(arguments.size(), entry.parameters.size()); ++i) {
        const Parameter& parameter = entry.parameters[i];
        has_buffer |=
            parameter.kind == Parameter::Kind::Record ||
            (parameter.kind == Parameter::Kind::Pointer && text_of(parameter, arguments[i]) != kNullPointer);
    }
    for (size_t i = 0; i < std::min(arguments.size(), entry.parameters.size()); ++i) {
        const Parameter& parameter = entry.parameters[i];
        const auto add = [&](const Parameter& part, const std::string& name, size_t position) {
            const std::string text = text_of(part, arguments[i]);
            if (!text.empty() && (has_buffer || text != kNullPointer) && !has_range(settings, name, position))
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
                  [&](const RecordedLaunch& launch) { return launch.entry != demangled(entry.symbol); });
    if (launches.empty()) return file;

    Settings& settings = file.settings;
    const bool user_gave_blocks = settings.blocks.has_value();
    RecordedLaunch common = launches.front();
    for (const RecordedLaunch& launch : launches) {
        keep_what_agrees(common, launch);
        if (user_gave_blocks || launch.blocks == 0 || settings.blocks == launch.blocks) continue;
        if (!settings.blocks) {
            settings.blocks = launch.blocks;
        } else if (std::ranges::count(settings.other_blocks, launch.blocks) == 0) {
            settings.other_blocks.push_back(launch.blocks);
        }
    }
    add_fixed_arguments(settings, entry, common.arguments);
    // `run` reads no other file's wrappers, so a command must spell out what they have fixed.
    if (!settings.includers.empty()) settings.command_line.reset();
    return file;
}

extern "C" void aicsim_record_configuration(int64_t blocks, void* /*stream*/) {
    recorded_blocks = blocks >= 1 && blocks <= kMostBlocks ? static_cast<int>(blocks) : 0;
}

extern "C" void aicsim_record_launch(const abi::LaunchRequest* request) {
    RecordedLaunch launch{.entry = demangled(enclosing_symbol(request->local_type)),
                          .blocks = recorded_blocks};
    for (const abi::LaunchArgument& argument : std::span(request->arguments, request->count)) {
        const auto* bytes = static_cast<const uint8_t*>(argument.value);
        launch.arguments.emplace_back(bytes, bytes + argument.bytes);
    }
    recorded.push_back(std::move(launch));
}

}  // namespace aicsim::sim
