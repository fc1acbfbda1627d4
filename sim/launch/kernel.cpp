#include "sim/launch/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "sim/compile/ascend_c_cores.hpp"
#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/unmodelled.hpp"
#include "sim/launch/build_folder.hpp"
#include "sim/launch/operator_case.hpp"
#include "sim/launch/operator_slots.hpp"
#include "sim/launch/remedy.hpp"
#include "sim/launch/simpler.hpp"
#include "sim/source/debug_info.hpp"
#include "sim/source/debug_source_map.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

using isa::CoreKind;
using isa::LaunchKind;

// The name decides, and failing that the tiles.
bool is_cube_half(const std::string& file, const SourceFacts& facts, const SourceFacts& other) {
    const std::string_view stem = std::string_view(file).substr(0, file.rfind('.'));
    if (stem.ends_with("_aic") || stem.ends_with("_aiv")) return stem.ends_with('c');
    return facts.core == LaunchKind::Cube ||
           (facts.core != LaunchKind::Vector && other.core == LaunchKind::Vector);
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

const std::string& name_of(const CoreEntries& entries) {
    return entries.all().front()->name;
}

// A template's name alone selects all its instances.
bool is_selected(const CoreEntries& entries, const std::string& wanted) {
    return std::ranges::any_of(entries.all(), [&](const Entry* entry) {
        return without_spaces(entry->name) == without_spaces(wanted) || entry->symbol == wanted ||
               entry->name.starts_with(wanted + "<");
    });
}

bool have_same_parameters(const Entry& a, const Entry& b) {
    return std::ranges::equal(a.parameters, b.parameters, [](const Parameter& x, const Parameter& y) {
        return x.kind == y.kind && x.bytes == y.bytes &&
               (x.kind == Parameter::Kind::Pointer || x.type == y.type);
    });
}

// The halves of a pair may name their only entries differently.
std::vector<CoreEntries> match_halves(const std::vector<Entry>& cube, const std::vector<Entry>& vector) {
    std::vector<CoreEntries> matched;
    for (const Entry& entry : cube) {
        auto other = std::ranges::find(vector, entry.symbol, &Entry::symbol);
        if (cube.size() == 1 && vector.size() == 1) other = vector.begin();
        if (other == vector.end()) continue;
        if (!have_same_parameters(entry, *other)) {
            throw std::runtime_error(
                fmt::format("the cube and vector halves of `{}` take different parameters", entry.name));
        }
        matched.push_back(CoreEntries{.vector = &*other, .cube = &entry}.as_declared());
    }
    if (matched.empty() && !(cube.empty() && vector.empty())) {
        throw std::runtime_error(
            "no entry: none is compiled for both the cube and the vector cores; give --core");
    }
    return matched;
}

std::vector<CoreEntries> all_entries(const KernelFile& file) {
    const std::vector<Entry>& first = load_kernel(file.objects.front()).entries;
    if (file.kind == LaunchKind::Mixed) return match_halves(first, load_kernel(file.objects.back()).entries);
    std::vector<CoreEntries> entries;
    entries.reserve(first.size());
    for (const Entry& entry : first) {
        entries.push_back(file.kind == LaunchKind::Cube ? CoreEntries{.cube = &entry}
                                                        : CoreEntries{.vector = &entry});
    }
    return entries;
}

std::vector<std::string> read_sources(const std::vector<CompiledKernel>& objects) {
    std::vector<std::string> texts;
    std::set<std::string> seen;
    for (const CompiledKernel& object : objects) {
        for (const UserFile& file : object.files) {
            if (seen.insert(file.name).second) texts.push_back(file.text);
        }
    }
    return texts;
}

// Before anything reads them.
void refuse_huge_inputs(const Settings& settings) {
    for (const auto& [name, value] : settings.args) {
        std::error_code is_no_file;
        const uint64_t mebibytes = std::filesystem::file_size(value, is_no_file) >> 20U;
        if (is_no_file || mebibytes <= settings.limits.mebibytes) continue;
        throw models::Stop(StopCause::MemoryLimit,
                           fmt::format("memory limit: {} is over {} MiB (--memory-limit)", value,
                                       settings.limits.mebibytes));
    }
}

CompiledKernel compile_or_advise(const CompileRequest& request, CoreKind kind) {
    try {
        return compile_modelled(request, kind);
    } catch (const CompileError& error) {
        throw CompileError(with_remedy(error.obstacle, request));
    }
}

// The linker keeps only what an entry reaches.
bool has_code_at(const CompiledKernel& compiled, const std::set<SourceLine>& lines) {
    const ObjectFile object(compiled.object);
    DebugInfo debug(object, compiled.files);
    return std::ranges::any_of(object.functions(), [&](const Function& function) {
        return std::ranges::any_of(debug.frames_in(function), [&](const Frame& frame) {
            return lines.contains({frame.file->name, frame.line});
        });
    });
}

// Code that does not compile for the other kind of core is not meant for it.
bool reaches_other_half(const CompileRequest& request, const SourceFacts& facts) {
    if (facts.other_half.empty()) return false;
    try {
        return has_code_at(
            compile_kernel(request, facts.core == LaunchKind::Cube ? CoreKind::Vector : CoreKind::Cube),
            facts.other_half);
    } catch (const CompileError&) {
        return false;
    }
}

KernelFile compile_inspected(const Settings& settings, const SourceFacts& facts) {
    if (!settings.refusal.empty()) throw models::Stop(StopCause::Unsupported, settings.refusal);
    refuse_huge_inputs(settings);
    KernelFile file{settings, models::load_chip(settings.arch.value_or(isa::kDefaultArch), settings.chip)};
    file.written_entries = facts.entries;
    CompileRequest cube = request_for(settings, settings.file);
    CompileRequest vector = cube;
    if (!settings.partner.empty()) {
        file.kind = LaunchKind::Mixed;
        vector.file = settings.partner;
        if (!is_cube_half(settings.file, facts, inspect_source(vector))) std::swap(cube, vector);
    } else if (settings.core) {
        file.kind = *settings.core;
    } else if (facts.has_ascend_c_library && facts.entry_kind == EntryKind::Global) {
        file.objects = compile_for_its_cores(facts, std::bind_front(compile_or_advise, vector));
        file.kind = file.objects.size() > 1 ? LaunchKind::Mixed : LaunchKind::Vector;
        return file;
    } else if (facts.core) {
        file.kind = reaches_other_half(cube, facts) ? LaunchKind::Mixed : *facts.core;
    } else {
        if (facts.unsupported) compile_modelled(vector, CoreKind::Vector);
        throw std::runtime_error(
            fmt::format("the kind of core is in doubt: {}; give --core", facts.core_reason));
    }
    if (file.kind != LaunchKind::Vector) file.objects.push_back(compile_or_advise(cube, CoreKind::Cube));
    if (file.kind != LaunchKind::Cube) file.objects.push_back(compile_or_advise(vector, CoreKind::Vector));
    return file;
}

Settings for_other_target(Settings settings) {
    settings.arch = isa::next_arch(settings.arch.value_or(isa::kDefaultArch));
    settings.arch_reason = fmt::format("only {} has the entry", isa::name(*settings.arch));
    settings.is_arch_assumed = false;
    settings.is_for_other_target = true;
    return settings;
}

// Empty for host code, unless it is `required` to be a kernel.
std::optional<KernelFile> compile_for_its_target(const Settings& settings, bool required) {
    const SourceFacts facts = inspect_source(request_for(settings, settings.file));
    Settings other = for_other_target(settings);
    const SourceFacts others = facts.may_differ_by_target && !settings.is_for_other_target
                                   ? inspect_source(request_for(other, other.file))
                                   : SourceFacts{};
    const auto is_others_alone = [&](const std::string& name) {
        return !name.empty() && std::ranges::count(facts.entries, name, &WrittenEntry::name) == 0 &&
               std::ranges::count(others.entries, name, &WrittenEntry::name) > 0;
    };
    const bool is_none = facts.entry_kind == EntryKind::None;
    if ((is_none && others.entry_kind != EntryKind::None) ||
        is_others_alone(settings.entry.substr(0, settings.entry.find('<')))) {
        if (settings.is_arch_assumed) return compile_inspected(other, others);
        throw std::runtime_error(
            fmt::format("no entry: it is compiled only for {}; give that --arch, or exclude the file",
                        isa::name(*other.arch)));
    }
    if (facts.has_plain_functions && (required || is_unwrapped_ptoas_output(settings.file))) {
        Settings plain = settings;
        plain.launches_plain_functions = true;
        return compile_inspected(plain, facts);
    }
    if (is_none && !required) return std::nullopt;
    KernelFile file = compile_inspected(settings, facts);
    for (const WrittenEntry& entry : others.entries) {
        other.entry = entry.name;
        if (settings.is_arch_assumed && settings.entry.empty() && is_others_alone(entry.name) &&
            std::ranges::count(file.on_other_target, entry.name, &Settings::entry) == 0)
            file.on_other_target.push_back(other);
    }
    return file;
}

}  // namespace

CompileRequest request_for(const Settings& settings, const std::string& file) {
    return {.file = file,
            .arch = settings.arch.value_or(isa::kDefaultArch),
            .include_folders = settings.include_folders,
            .defines = settings.defines,
            .pto_isa = settings.pto_isa,
            .ascend_c = settings.ascend_c,
            .has_auto_sync = settings.auto_sync.value_or(true),
            .operator_build =
                settings.operator_case ? std::optional(settings.operator_case->build) : std::nullopt,
            .simpler = settings.simpler,
            .simpler_runtime = settings.simpler_runtime,
            .launches_plain_functions = settings.launches_plain_functions,
            .searches_repository = true,
            .is_for_debugger = settings.is_for_debugger};
}

KernelFile KernelFile::compile(const Settings& settings) {
    return *compile_for_its_target(settings, true);
}

std::optional<KernelFile> KernelFile::compile_if_kernel(const Settings& settings) {
    return compile_for_its_target(settings, false);
}

std::vector<CoreEntries> KernelFile::entries() const {
    std::vector<CoreEntries> all = all_entries(*this);
    if (all.empty()) {
        throw std::runtime_error(
            "no entry: the file defines no kernel_entry, and no __global__ function that is "
            "instantiated for this target and core");
    }
    if (settings.entry.empty()) return all;
    std::vector<CoreEntries> selected = all;
    std::erase_if(selected, [&](const CoreEntries& entry) { return !is_selected(entry, settings.entry); });
    if (selected.empty()) {
        throw std::runtime_error(
            fmt::format("no entry: `{}` is not among {}", settings.entry, list_names(all)));
    }
    return selected;
}

bool KernelFile::is_written_empty(const CoreEntries& entry) const {
    bool is_found = false;
    for (const std::string& text : read_sources(objects)) {
        const Tokens tokens(text);
        for (size_t i = 0; i < tokens.size(); ++i) {
            const auto close = tokens[i] == name_of(entry) ? tokens.partner(i + 1) : std::nullopt;
            if (!close || tokens[*close + 1] != "{") continue;
            if (tokens[*close + 2] != "}") return false;
            is_found = true;
        }
    }
    return is_found;
}

KernelResult KernelFile::blank_result(const CoreEntries& entry) const {
    KernelResult result = sim::blank_result(settings);
    result.entry = name_of(entry);
    result.chip = chip.name;
    result.core = isa::name(entry.kind());
    if (!is_ascend_c(objects.front())) return result;
    result.ascend_c = {.auto_sync = settings.auto_sync.value_or(true),
                       .auto_sync_reason = settings.auto_sync ? settings.auto_sync_reason : "the default"};
    if (settings.operator_case)
        result.ascend_c->cases = {
            {settings.operator_case->choice, settings.operator_case->key, settings.operator_case->origin}};
    return result;
}

Kernel::Kernel(const KernelFile& compiled, CoreEntries selected)
    : file(compiled), entries(selected), sources(make_source_map(selected.all())) {
    const Entry& entry = *entries.all().front();
    const std::vector<std::string> texts = read_sources(file.objects);
    signature = (simpler::is_entry(entry) ? simpler::signature_of : global_signature)(entry, texts);
    if (file.settings.operator_case)
        describe_operator_slots(*file.settings.operator_case, entries, signature);
}

bool holds_kernel(const Settings& settings) {
    return std::ranges::any_of(std::array{settings, for_other_target(settings)}, [](const Settings& one) {
        return inspect_source(request_for(one, one.file)).entry_kind != EntryKind::None;
    });
}

std::string list_names(const std::vector<CoreEntries>& entries) {
    std::string names;
    for (const CoreEntries& entry : entries)
        names += fmt::format("{}`{}`", names.empty() ? "" : ", ", name_of(entry));
    return names;
}

}  // namespace aicsim::sim
