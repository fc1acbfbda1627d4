#include "sim/program/program_record.hpp"

#include <fmt/format.h>

namespace aicsim::sim {
namespace {

const std::string& file_of(const Entry& entry) {
    return kernel_at(reinterpret_cast<uintptr_t>(entry.address))->compiled.files.front().name;
}

// By position, and only for the slots that the kernel turns out to have.
Arguments arguments_of(const SubmittedTask& task, models::TaskId id, const InputLog& log) {
    Arguments arguments;
    size_t slot = 0;
    for (const abi::TaskTensor& tensor : task.tensors) {
        const std::string name = std::to_string(slot++);
        for (uint32_t axis = 0; axis < tensor.rank; ++axis)
            arguments.emplace_back(fmt::format("{}.shape[{}]", name, axis),
                                   std::to_string(tensor.shape[axis]));
        log.describe(id, name, tensor.address + tensor.first * tensor.element_bytes, std::nullopt, arguments);
    }
    for (const uint64_t scalar : task.scalars)
        arguments.emplace_back(std::to_string(slot++), log.text_of(scalar));
    for (auto& [name, value] : arguments) name += '?';
    return arguments;
}

}  // namespace

std::vector<Recording> record_tasks(const DependencyGraph& graph, const InputLog& log,
                                    const Settings& settings) {
    std::set<std::string> sections;
    for (size_t index = 0; index < graph.size(); ++index) {
        const auto id = static_cast<models::TaskId>(index);
        const SubmittedTask& task = graph[id];
        if (task.team == nullptr || task.team->obstacle != nullptr || task.was_passed_over()) continue;
        const std::vector<const Entry*> entries = task.team->entries.all();
        Settings build{.file = file_of(*entries.front()),
                       .arch = settings.arch,
                       .include_folders = settings.include_folders,
                       .defines = settings.defines};
        if (file_of(*entries.back()) != build.file) build.partner = file_of(*entries.back());
        sections.insert(section_of(build, {entries.front()->name, arguments_of(task, id, log), task.blocks}));
    }
    std::vector<Recording> recordings;
    recordings.reserve(sections.size());
    for (const std::string& section : sections) recordings.push_back({section});
    return recordings;
}

}  // namespace aicsim::sim
