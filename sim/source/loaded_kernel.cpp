#include "sim/source/loaded_kernel.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "sim/compile/ascend_c_cores.hpp"
#include "sim/compile/ascend_c_library.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/source/debug_info.hpp"
#include "sim/source/symbol_names.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

// The records are never freed, as the objects are never unloaded.
std::vector<const LoadedKernel*>& all_kernels() {
    static auto* kernels = new std::vector<const LoadedKernel*>;
    return *kernels;
}

[[noreturn]] void fail_to_load(const CompiledKernel& compiled, const std::string& cause) {
    constexpr std::string_view kUndefined = "undefined symbol: ";
    const std::string& file = compiled.files.front().name;
    if (const size_t at = cause.find(kUndefined); at != std::string::npos) {
        throw CompileError({fmt::format("{} uses `{}`, which nothing defines", file,
                                        demangled(cause.substr(at + kUndefined.size())))});
    }
    throw host_trouble(fmt::format("cannot load the compiled {}: {}", file, cause));
}

// From memory, so that it does not matter what happens to the cache or how that is mounted. The descriptor
// stays open, because the loader takes a name that it has seen for the same object.
void* open_object(const CompiledKernel& compiled) {
    // A host such as Python loads us privately, which would hide our entry points from the kernel.
    dlopen(own_library().c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    const int memory = memfd_create("aicsim-kernel", MFD_CLOEXEC);
    if (memory < 0 ||
        write(memory, compiled.object.data(), compiled.object.size()) != std::ssize(compiled.object)) {
        fail_to_load(compiled, std::strerror(errno));
    }
    // A debugger opens the same path, and to it /proc/self is its own process.
    std::error_code ignored;
    const std::string process = std::filesystem::read_symlink("/proc/self", ignored);
    void* handle = dlopen(fmt::format("/proc/{}/fd/{}", process, memory).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle != nullptr) return handle;
    close(memory);
    fail_to_load(compiled, dlerror());
}

std::span<std::byte> mapped(const LoadedKernel& kernel, ObjectFile::Range range) {
    return {reinterpret_cast<std::byte*>(kernel.base + range.begin), range.end - range.begin};
}

constexpr std::string_view kDeclaration = "::declare(aicsim::Cores<";

// From the symbol of the local function that AICSIM_RUNS_ON defines.
void read_declaration(const Function& function, Entry& entry) {
    const std::string name = demangled(std::string(function.symbol));
    const size_t at = name.rfind(kDeclaration);
    if (at == std::string::npos) return;
    const Words counts = split(name.substr(at + kDeclaration.size()), ", >");
    entry.kind = counts.at(0) == "0"   ? isa::LaunchKind::Vector
                 : counts.at(1) == "0" ? isa::LaunchKind::Cube
                                       : isa::LaunchKind::Mixed;
    entry.has_one_vector_core = entry.kind == isa::LaunchKind::Mixed && counts.at(1) == "1";
    entry.has_scheduler = counts.at(2) == "true";
}

void read_declared_cores(const ObjectFile& file, Entry& entry) {
    const std::string scope =
        "_ZZ" + (entry.symbol.starts_with("_Z") ? entry.symbol.substr(2)
                                                : std::to_string(entry.symbol.size()) + entry.symbol);
    for (const Function& function : file.functions()) {
        if (function.symbol.starts_with(scope + "EN")) read_declaration(function, entry);
    }
}

// Ascend C may declare them in any function, and what it says for one tiling key goes before its default.
void read_ascend_c_cores(const LoadedKernel& kernel, const Function& function, Entry& entry) {
    const std::vector<const Function*> reached = kernel.file->reachable_from(function);
    for (const char* name : {"AicsimTaskType", "AicsimKeyedType"}) {
        for (const Function* one : reached) {
            if (one->symbol.find(name) != std::string_view::npos) read_declaration(*one, entry);
        }
    }
    // Its build asks for the scheduler by itself, if the kernel signals.
    entry.has_scheduler = true;
    entry.is_idle = !works_on(kernel.compiled.kind, *kernel.file, function);
}

Entry entry_of(const LoadedKernel& kernel, const Function& function, std::vector<Parameter> parameters) {
    const std::string symbol(function.symbol);
    Entry entry{plain_name(symbol), symbol, reinterpret_cast<void*>(kernel.base + function.begin),
                std::move(parameters)};
    read_declared_cores(*kernel.file, entry);
    if (is_ascend_c(kernel.compiled)) read_ascend_c_cores(kernel, function, entry);
    return entry;
}

// The standard library's templates are exported too, but they are in no file of the user's.
std::vector<Entry> find_entries(const LoadedKernel& kernel) {
    const std::vector<Function>& functions = kernel.file->functions();
    if (const auto simpler = std::ranges::find(functions, "kernel_entry", &Function::symbol);
        simpler != functions.end() && !simpler->exported) {
        return {
            entry_of(kernel, *simpler, {{"args", Parameter::Kind::Pointer, isa::Type::I64, sizeof(void*)}})};
    }
    std::vector<std::pair<Frame, Entry>> found;
    for (const Function& function : functions) {
        // What is local to a template is exported with it.
        const bool is_entry = function.exported && !function.symbol.starts_with("_ZZ");
        const std::vector<Frame> frames =
            is_entry ? kernel.debug->frames_at(function.begin) : std::vector<Frame>{};
        if (frames.empty()) continue;
        found.emplace_back(frames.back(), entry_of(kernel, function, kernel.debug->parameters_of(function)));
    }
    std::ranges::sort(found, {}, [](const auto& one) {
        return std::tie(one.first.file, one.first.line, one.second.symbol);
    });
    std::vector<Entry> entries;
    entries.reserve(found.size());
    for (auto& one : found) entries.push_back(std::move(one.second));
    return entries;
}

bool is_same(const CompiledKernel& a, const CompiledKernel& b) {
    return a.key == b.key && a.build.has_auto_sync == b.build.has_auto_sync &&
           a.build.is_for_one_kind_of_core == b.build.is_for_one_kind_of_core &&
           std::ranges::equal(a.files, b.files, {}, &UserFile::name, &UserFile::name);
}

}  // namespace

const LoadedKernel& load_kernel(const CompiledKernel& compiled) {
    for (const LoadedKernel* kernel : all_kernels()) {
        if (is_same(kernel->compiled, compiled)) return *kernel;
    }
    auto kernel = std::make_unique<LoadedKernel>(LoadedKernel{compiled});
    kernel->file = std::make_shared<ObjectFile>(compiled.object);
    kernel->debug = std::make_shared<DebugInfo>(*kernel->file, kernel->compiled.files);
    kernel->handle = open_object(compiled);
    link_map* map = nullptr;
    dlinfo(kernel->handle, RTLD_DI_LINKMAP, &map);
    kernel->base = map->l_addr;
    kernel->image = mapped(*kernel, kernel->file->image());
    kernel->statics = mapped(*kernel, kernel->file->statics());
    if (compiled.has_entries) kernel->entries = find_entries(*kernel);
    return *all_kernels().emplace_back(kernel.release());
}

const LoadedKernel* kernel_at(uintptr_t address) {
    for (const LoadedKernel* kernel : all_kernels()) {
        if (address - reinterpret_cast<uintptr_t>(kernel->image.data()) < kernel->image.size()) return kernel;
    }
    return nullptr;
}

std::span<const LoadedKernel* const> loaded_kernels() {
    return all_kernels();
}

}  // namespace aicsim::sim
