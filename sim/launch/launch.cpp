#include "sim/launch/launch.hpp"

#include "sim/dump.hpp"
#include "sim/launch/bound_program.hpp"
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
}

Launched with_use_of_inputs(KernelResult result, const Binding& binding) {
    return {std::move(result),           binding.consulted(),
            binding.element_types(),     binding.followed_addresses(),
            binding.gm().filled_bytes(), binding.gm().was_missed(),
            binding.descriptors_read()};
}

}  // namespace

Launched launch(const Kernel& kernel, const Inputs& inputs, const LaunchOptions& options) {
    const Signature& signature = kernel.signature;
    const Settings& settings = kernel.file.settings;
    const int blocks = options.blocks.value_or(settings.blocks.value_or(1));
    if (!settings.compute_values && !options.saves.empty())
        throw std::runtime_error("--save needs --values on");
    models::GlobalMemory gm;
    gm.limit_filled_bytes(std::min(options.filled_bytes_limit, settings.limits.mebibytes << 20U));
    Binding binding(signature, inputs, gm);
    for (const auto& [name, path] : options.saves) binding.check_savable(signature.find(name));
    const auto program = signature.convention->bind(kernel.entries, binding);

    std::vector<models::Observer*> observers = options.observers;
    std::optional<Dump> dump;
    if (options.dump != nullptr) observers.push_back(&dump.emplace(*options.dump, *kernel.sources, gm));
    models::Task task{.program = program.get(),
                      .kind = kernel.entries.kind(),
                      .blocks = blocks,
                      .has_invented_blocks =
                          blocks != settings.blocks && std::ranges::count(settings.other_blocks, blocks) == 0,
                      .build = kernel.entries.build()};
    task.build.is_for_one_kind_of_core = settings.core == task.kind && !kernel.entries.all().front()->kind &&
                                         !signature.convention->runtime.meets_all_cores;
    const Simulation simulation{.chip = kernel.file.chip,
                                .task = task,
                                .options = {.instruction_limit = settings.limits.instructions.value_or(
                                                models::SystemOptions().instruction_limit),
                                            .compute_values = settings.compute_values && options.needs_values,
                                            .edits = options.edits,
                                            .additions = options.additions,
                                            .tap = options.tap},
                                .gm = gm,
                                .sources = *kernel.sources,
                                .runtime = signature.convention->runtime,
                                .timed = options.timed,
                                .timeline = options.timeline,
                                .observers = observers,
                                .checker_effort = options.checker_effort};
    if (options.tap != nullptr) return with_use_of_inputs({.obstacle = run_unchecked(simulation)}, binding);
    KernelResult result = simulate(simulation);
    identify(result, kernel.file.blank_result(kernel.entries));
    for (Finding& finding : program->findings(*kernel.sources)) result.findings.push_back(std::move(finding));
    // A compiler may ascribe an empty loop to no line.
    if (result.obstacle && result.obstacle->location && result.obstacle->location->line == 0)
        result.obstacle->location.reset();
    result.blocks = blocks;
    result.args = arguments_used(binding);
    for (Finding& finding : result.findings) finding.args = result.args;
    if (!result.obstacle) {
        for (const auto& [name, path] : options.saves) binding.save(signature.find(name), path);
    }
    return with_use_of_inputs(std::move(result), binding);
}

}  // namespace aicsim::sim
