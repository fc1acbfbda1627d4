#include "sim/launch/launch.hpp"

#include <fmt/format.h>

#include "models/execution/uncomputed.hpp"
#include "sim/compile/float_comparisons.hpp"
#include "sim/dump.hpp"
#include "sim/launch/bound_program.hpp"
#include "sim/launch/call_hasher.hpp"
#include "sim/launch/input_log.hpp"
#include "sim/launch/muted_output.hpp"
#include "sim/launch/ranks.hpp"
#include "sim/launch/record_file.hpp"
#include "sim/simulate.hpp"

namespace aicsim::sim {
namespace {

// What was given, and the scalars and shapes that were invented.
Arguments arguments_used(const Binding& binding) {
    Inputs used = binding.inputs();
    for (const InputKey& key : binding.consulted()) {
        if (key.field == InputKey::Field::Value)
            used.numbers.emplace(key, used.scalar(binding.signature(), key.slot));
        if (key.field == InputKey::Field::Shape) used.numbers.emplace(key, Number::of(used.integer(key)));
    }
    return used.arguments(binding.signature());
}

void identify(KernelResult& result, const KernelResult& blank) {
    result.file = blank.file;
    result.entry = blank.entry;
    result.arch = blank.arch;
    result.arch_reason = blank.arch_reason;
    result.chip = blank.chip;
    result.core = blank.core;
    result.ascend_c = blank.ascend_c;
}

Launched with_use_of_inputs(KernelResult result, Ranks& ranks) {
    const Binding& first = ranks.bindings().front();
    Launched launched{std::move(result),
                      {},
                      {},
                      first.followed_addresses(),
                      first.gm().filled_bytes(),
                      first.gm().was_missed(),
                      first.descriptors_read(),
                      ranks.shared_slots()};
    for (const Binding& binding : ranks.bindings()) {
        launched.consulted.insert(binding.consulted().begin(), binding.consulted().end());
        launched.element_types.merge(binding.element_types());
    }
    return launched;
}

std::string section_for(const Kernel& kernel, Binding& binding, const InputLog& log, int blocks) {
    Inputs plain = binding.inputs();
    for (const auto& [slot, array] : plain.arrays) plain.files.erase(slot);
    Witness launch{kernel.entries.all().front()->name, plain.arguments(kernel.signature), blocks};
    for (const auto& [slot, array] : plain.arrays) {
        const Slot& wanted = kernel.signature.slots[slot];
        for (size_t axis = 0; wanted.kind == Slot::Kind::Tensor && axis < array.header.shape.size(); ++axis)
            launch.args.emplace_back(fmt::format("{}.shape[{}]", wanted.name, axis),
                                     std::to_string(array.header.shape[axis]));
        log.describe({}, wanted.name, binding.word(slot), wanted.type, launch.args);
    }
    return section_of(kernel.file.settings, launch);
}

// The same launch on each device.
class RankedLaunch : public Workload {
public:
    RankedLaunch(std::string kernel, std::vector<models::Task> tasks, bool is_closed)
        : kernel_(std::move(kernel)), tasks_(std::move(tasks)), is_closed_(is_closed) {}

    void feed(models::System& system) override {
        for (const models::Task& task : std::exchange(tasks_, {})) system.submit(task);
    }
    [[nodiscard]] TaskLabel label_of(models::TaskId task) const override {
        return {0, kernel_, static_cast<int>(task)};
    }
    [[nodiscard]] std::string title_of(models::TaskId task) const override {
        return "rank " + std::to_string(isa::index_of(task));
    }
    [[nodiscard]] bool is_closed() const override { return is_closed_; }

private:
    std::string kernel_;
    std::vector<models::Task> tasks_;
    bool is_closed_;
};

Launched launch_with(models::StandIns* stand_ins, const Kernel& kernel, const Inputs& inputs,
                     const LaunchOptions& options) {
    const Signature& signature = kernel.signature;
    const Settings& settings = kernel.file.settings;
    const int blocks = options.blocks.value_or(settings.blocks.value_or(1));
    if (!settings.compute_values && !options.saves.empty())
        throw std::runtime_error("--save needs --values on");
    models::GlobalMemory gm;
    gm.limit_filled_bytes(std::min(options.filled_bytes_limit, settings.limits.mebibytes << 20U));
    Ranks ranks(signature, inputs, gm, settings.ranks);
    const Binding& binding = ranks.bindings().front();
    for (const auto& [name, path] : options.saves) binding.check_savable(signature.find(name));
    std::vector<std::unique_ptr<BoundProgram>> programs;
    for (Binding& one : ranks.bindings()) programs.push_back(signature.convention->bind(kernel.entries, one));
    models::Task task{.program = programs.front().get(),
                      .kind = kernel.entries.kind(),
                      .blocks = blocks,
                      .has_invented_blocks =
                          blocks != settings.blocks && std::ranges::count(settings.other_blocks, blocks) == 0,
                      .build = kernel.entries.build()};
    task.build.is_for_one_kind_of_core = settings.core == task.kind && !kernel.entries.all().front()->kind &&
                                         !signature.convention->runtime.meets_all_cores;
    std::vector<models::Task> tasks(programs.size(), signature.convention->runtime.applied_to(task));
    for (int rank = 0; rank < std::ssize(tasks); ++rank) {
        tasks[rank].program = programs[rank].get();
        tasks[rank].device = rank;
        tasks[rank].number = 0;
    }
    RankedLaunch on_each_rank(kernel.entries.all().front()->name, tasks, !settings.may_await_other_kernels);
    Workload* workload = tasks.size() > 1 ? &on_each_rank : nullptr;

    std::vector<models::Observer*> observers = options.observers;
    if (workload != nullptr) observers.push_back(&ranks);
    InputLog read(gm);
    if (options.section != nullptr) observers.push_back(&read);
    std::optional<Dump> dump;
    if (options.dump != nullptr)
        observers.push_back(&dump.emplace(*options.dump, *kernel.sources, gm, workload));
    const Simulation simulation{.chip = kernel.file.chip,
                                .task = task,
                                .options = {.devices = settings.ranks.value_or(1),
                                            .instruction_limit = settings.limits.instructions.value_or(
                                                models::SystemOptions().instruction_limit),
                                            .compute_values = settings.compute_values && options.needs_values,
                                            .stand_ins = stand_ins,
                                            .edits = options.edits,
                                            .additions = options.additions,
                                            .tap = options.tap},
                                .gm = gm,
                                .sources = *kernel.sources,
                                .runtime = signature.convention->runtime,
                                .timed = options.timed,
                                .timeline = options.timeline,
                                .observers = observers,
                                .checker_effort = options.checker_effort,
                                .workload = workload,
                                .inspection = options.inspection,
                                .experiment = options.experiment};
    if (options.tap != nullptr) return with_use_of_inputs({.obstacle = run_unchecked(simulation)}, ranks);
    KernelResult result = simulate(simulation);
    binding.write_back_arrays();
    if (options.section != nullptr)
        *options.section = section_for(kernel, ranks.bindings().front(), read, blocks);
    identify(result, kernel.file.blank_result(kernel.entries));
    for (Finding& finding : programs.front()->findings(*kernel.sources))
        result.findings.push_back(std::move(finding));
    // A compiler may ascribe an empty loop to no line.
    if (result.obstacle && result.obstacle->location && result.obstacle->location->line == 0)
        result.obstacle->location.reset();
    result.blocks = blocks;
    result.ranks = settings.ranks.value_or(0);
    result.args = arguments_used(binding);
    for (Finding& finding : result.findings) finding.args = result.args;
    if (!result.obstacle) {
        for (const auto& [name, path] : options.saves) ranks.save(signature.find(name), path);
    }
    return with_use_of_inputs(std::move(result), ranks);
}

// A float can steer by a comparison, which the code would show, or by its bits, which change the calls.
bool stand_ins_may_steer(const Kernel& kernel, const Inputs& inputs, const LaunchOptions& options) {
    if (std::ranges::any_of(kernel.file.objects, may_compare_floats)) return true;
    const MutedOutput muted;
    const auto calls = [&](float sign) {
        models::StandIns stand_ins{sign};
        CallHasher hasher(false);
        const Launched launched =
            launch_with(&stand_ins, kernel, inputs, {.blocks = options.blocks, .tap = &hasher});
        return std::pair(hasher.finish(kernel.entries.kind(), 1).hash, launched.result.obstacle.has_value());
    };
    const auto with_zeros = calls(0);
    return calls(1) != with_zeros || calls(-1) != with_zeros;
}

}  // namespace

Launched launch(const Kernel& kernel, const Inputs& inputs, const LaunchOptions& options) {
    if (kernel.file.settings.compute_values) return launch_with(nullptr, kernel, inputs, options);
    models::StandIns zeros;
    Launched launched = launch_with(&zeros, kernel, inputs, options);
    // A probe is no evidence, and the others repeat a launch that has been judged.
    const bool is_repeat =
        options.tap != nullptr || options.edits != nullptr || options.experiment != nullptr;
    if (zeros.given == 0 || is_repeat || !stand_ins_may_steer(kernel, inputs, options)) return launched;
    return launch_with(nullptr, kernel, inputs, {.blocks = options.blocks, .timed = options.timed});
}

}  // namespace aicsim::sim
