#include "tools/runtime/host_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/source/debug_source_map.hpp"
#include "sim/source/symbol_names.hpp"

namespace aicsim::runtime {
namespace {

// A static function's symbol differs between the host and the device, but not what it stands for.
const sim::Entry* find_entry(const sim::CompiledKernel& object, const std::string& symbol) {
    const std::vector<sim::Entry>& entries = sim::load_kernel(object).entries;
    auto found = std::ranges::find(entries, symbol, &sim::Entry::symbol);
    if (found == entries.end()) {
        found = std::ranges::find(entries, sim::demangled(symbol),
                                  [](const sim::Entry& entry) { return sim::demangled(entry.symbol); });
    }
    return found != entries.end() ? &*found : nullptr;
}

// In a file that is built for both kinds of core, a kernel may be there for only one.
HostKernel load(const sim::Module& module, const abi::LaunchRequest& request) {
    const std::string symbol = sim::enclosing_symbol(request.local_type);
    sim::CoreEntries entries;
    for (const sim::CompiledKernel& object : module.objects) {
        (object.kind == isa::CoreKind::Cube ? entries.cube : entries.vector) = find_entry(object, symbol);
    }
    if (entries.all().empty()) {
        throw std::runtime_error(
            fmt::format("no entry: `{}` is launched, but the device's build of {} does not export it",
                        sim::plain_name(symbol), module.objects.front().files.front().name));
    }
    for (const sim::Entry* entry : entries.all()) {
        const auto fits = [](const sim::Parameter& parameter, const abi::LaunchArgument& argument) {
            return parameter.bytes == argument.bytes;
        };
        if (!std::ranges::equal(entry->parameters, std::span(request.arguments, request.count), fits)) {
            throw std::runtime_error(fmt::format(
                "unsupported: the parameters of `{}` differ between host and device, or come from a macro",
                entry->name));
        }
    }
    entries = entries.as_declared();
    return {module, entries.kind(), entries, sim::make_source_map(entries.all())};
}

}  // namespace

const HostKernel& HostKernel::of(const abi::LaunchRequest& request) {
    static std::map<std::string, sim::Module> modules;
    static std::map<std::string, HostKernel> kernels;
    const std::string module_key = sim::packed_key(request.module);
    const std::string key = module_key + request.local_type;
    if (const auto known = kernels.find(key); known != kernels.end()) return known->second;
    if (!modules.contains(module_key)) modules.emplace(module_key, sim::unpack(request.module));
    return kernels.emplace(key, load(modules.at(module_key), request)).first->second;
}

}  // namespace aicsim::runtime
