#include "sim/program/loaded_program.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include "sim/compile/module.hpp"
#include "sim/launch/kernel.hpp"
#include "sim/launch/launch_file.hpp"
#include "sim/launch/remedy.hpp"
#include "sim/launch/simpler.hpp"
#include "sim/launch/worker.hpp"
#include "sim/result_json.hpp"
#include "sim/source/debug_source_map.hpp"

namespace aicsim::sim {
namespace {

using Compilation = std::function<CompiledKernel()>;

// A packed module begins with a digit, and a report with a brace.
std::string answer_of(const Compilation& compile) {
    std::string packed;
    const Worker::Job job = [&] {
        packed = pack({.objects = {compile()}});
        return std::vector<KernelResult>();
    };
    std::vector<KernelResult> failure = attempt(job, {});
    return failure.empty() ? packed : to_json({std::move(failure)});
}

// Throws CompileError.
CompiledKernel object_in(const std::string& answer) {
    if (answer.empty()) throw host_trouble("the process that was compiling it was killed");
    if (answer.starts_with('{')) throw CompileError(*report_from_json(answer).kernels.at(0).obstacle);
    return std::move(unpack(answer.c_str()).objects.at(0));
}

std::vector<std::string> compile_all(const std::vector<Compilation>& compilations, int jobs,
                                     const Limits& limits) {
    std::vector<std::string> answers(compilations.size());
    std::map<size_t, Worker> workers;
    for (size_t next = 0; next < compilations.size() || !workers.empty();) {
        for (; next < compilations.size() && std::ssize(workers) < jobs; ++next)
            workers.try_emplace(
                next, [&] { return answer_of(compilations[next]); }, limits);
        for (const size_t number : wait_for_news(workers)) {
            if (workers.at(number).receive()) continue;
            answers[number] = workers.at(number).finish_with_text();
            workers.erase(number);
        }
    }
    return answers;
}

// Each loaded kernel keeps one.
void allow_many_descriptors() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

const Entry& task_entry_of(const CompiledKernel& compiled) {
    const std::vector<Entry>& entries = load_kernel(compiled).entries;
    const auto entry = std::ranges::find_if(entries, simpler::is_entry);
    if (entry == entries.end()) throw CompileError({"no entry: the file defines no kernel_entry"});
    simpler::Layout::of_tensor(*entry);
    simpler::Layout::of_global_context(*entry);
    return *entry;
}

}  // namespace

LoadedProgram::LoadedProgram(ProgramDescription whole, Settings given, int jobs)
    : description(std::move(whole)),
      settings(std::move(given)),
      chip(models::load_chip(*settings.arch, settings.chip)) {
    // The orchestrations take longest, so they start first.
    std::vector<Compilation> compilations;
    compilations.reserve(description.programs.size());
    for (const ChipProgram& program : description.programs)
        compilations.emplace_back([&] { return compile_orchestrator(program); });
    for (const ChipProgram& program : description.programs) {
        for (const KernelSource& kernel : program.kernels)
            compilations.emplace_back([&] { return compile(kernel); });
    }
    std::vector<std::string> answers = compile_all(compilations, jobs, settings.limits);

    allow_many_descriptors();
    auto answer = answers.begin();
    for (const ChipProgram& program : description.programs) load_orchestrator(program, object_in(*answer++));
    std::vector<const Entry*> entries;
    for (size_t program = 0; program < description.programs.size(); ++program) {
        for (const KernelSource& source : description.programs[program].kernels) {
            LoadedSource& kernel = kernels_[{program, source.id}] = {&source};
            const Worker::Job load = [&] {
                entries.push_back(kernel.entry = &task_entry_of(object_in(std::exchange(*answer++, {}))));
                may_poll_ |= CoreEntries{kernel.entry}.may_poll();
                return std::vector<KernelResult>(1);
            };
            kernel.obstacle = attempt(load, {}).front().obstacle;
            has_unusable_kernel_ |= kernel.obstacle.has_value();
        }
    }
    sources = make_source_map(entries);
}

CompiledKernel LoadedProgram::compile_orchestrator(const ChipProgram& program) const {
    CompileRequest request = request_for(settings, program.file);
    request.pto_isa.clear();
    try {
        return compile_orchestration(request);
    } catch (const CompileError& error) {
        throw CompileError(with_remedy(error.obstacle, request));
    }
}

CompiledKernel LoadedProgram::compile(const KernelSource& kernel) const {
    Settings own = settings;
    own.args.clear();
    own.core = kernel.core;
    append(own.include_folders, kernel.include_folders);
    own = SettingsResolver(own).resolve(kernel.file).front();
    own.entry.clear();
    return std::move(KernelFile::compile(own).objects.front());
}

void LoadedProgram::load_orchestrator(const ChipProgram& program, CompiledKernel host_code) {
    host_code.has_entries = false;
    const LoadedKernel& image = load_kernel(host_code);
    const auto find = [&](const std::string& name) { return dlsym(image.handle, name.c_str()); };
    orchestrators_.push_back(
        {&image, find("aicsim_orchestrate"), find(program.entry), find(program.config_entry)});
    if (orchestrators_.back().entry == nullptr)
        throw CompileError(
            {fmt::format("no entry: {} defines no extern \"C\" function `{}`", program.file, program.entry)});
}

const KernelTeam& LoadedProgram::team(size_t program, std::array<int32_t, 3> ids) {
    // The runtime gives a lone vector kernel to the first vector core.
    if (ids[1] < 0) std::swap(ids[1], ids[2]);
    if (const auto known = teams_.find({program, ids}); known != teams_.end()) return known->second;

    KernelTeam team{.ids = ids, .code = static_cast<uint32_t>(teams_.size())};
    std::array<const Entry*, 3> entries{};
    for (size_t core = 0; core < ids.size(); ++core) {
        if (ids[core] < 0) continue;
        const auto found = kernels_.find({program, ids[core]});
        if (found == kernels_.end())
            throw models::Stop(
                StopCause::Fatal,
                fmt::format("the orchestration submits kernel {}, and no kernel has that func_id",
                            ids[core]));
        const auto& [source, entry, obstacle] = found->second;
        if ((source->core == isa::LaunchKind::Cube) != (core == 0)) {
            throw models::Stop(
                StopCause::Fatal,
                fmt::format("the orchestration submits `{}` to a {} core, but it is a {} kernel",
                            source->name, core == 0 ? "cube" : "vector", isa::name(source->core)));
        }
        if (core < 2 || ids[2] != ids[1]) team.name += (team.name.empty() ? "" : "+") + source->name;
        if (obstacle) team.obstacle = &*obstacle;
        entries.at(core) = entry;
    }
    const auto cores = std::ranges::count_if(ids, [](int32_t id) { return id >= 0; });
    if (cores == 0) throw models::Stop(StopCause::Fatal, "the orchestration submits a task with no kernel");
    team.kind = cores > 1     ? isa::LaunchKind::Mixed
                : ids[0] >= 0 ? isa::LaunchKind::Cube
                              : isa::LaunchKind::Vector;
    team.entries = {entries[1], entries[0], cores > 1 ? std::optional(entries[2]) : std::nullopt};
    if (team.obstacle == nullptr) team.build = team.entries.build();
    team.build.is_for_one_kind_of_core = false;
    return teams_[{program, ids}] = std::move(team);
}

}  // namespace aicsim::sim
