#include "sim/launch/launchers.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "sim/compile/files.hpp"
#include "sim/source/loaded_kernel.hpp"

namespace aicsim::sim {
namespace {

constexpr const char* kLauncherHeader = R"(#pragma once

#include <cstdint>

#include "acl/acl.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

{};
)";

// A struct is passed through a pointer to the host's copy, and a half as its bits.
std::string host_type_of(const Parameter& parameter) {
    if (parameter.kind != Parameter::Kind::Scalar)
        return parameter.kind == Parameter::Kind::Pointer ? "void*" : "const void*";
    const isa::Type type = *parameter.type;
    if (type == isa::Type::Bool) return "bool";
    if (type == isa::Type::F32 || type == isa::Type::F64) return type == isa::Type::F32 ? "float" : "double";
    return fmt::format("{}int{}_t", isa::is_signed_integer(type) ? "" : "u", 8 * parameter.bytes);
}

}  // namespace

std::string write_launchers(const Module& module, const std::string& folder) {
    std::map<std::string, const Entry*> entries;
    for (const CompiledKernel& object : module.objects) {
        for (const Entry& entry : load_kernel(object).entries) {
            if (entry.symbol == entry.name) entries.emplace(entry.name, &entry);
        }
    }
    std::filesystem::create_directories(folder);
    std::string definitions;
    for (const auto& [name, entry] : entries) {
        std::string head =
            fmt::format("extern \"C\" uint32_t aclrtlaunch_{}(uint32_t blocks, void* stream", name);
        std::string values;
        for (size_t i = 0; i < entry->parameters.size(); ++i) {
            const Parameter& parameter = entry->parameters[i];
            head += fmt::format(", {} value{}", host_type_of(parameter), i);
            values += fmt::format(", {}value{}", parameter.kind == Parameter::Kind::Record ? "" : "&", i);
        }
        head += ')';
        write_file(fmt::format("{}/aclrtlaunch_{}.h", folder, name), fmt::format(kLauncherHeader, head));
        definitions +=
            fmt::format("{} {{ return aicsim::host::launch(blocks, stream, {}{}); }}\n", head, name, values);
    }
    return definitions;
}

}  // namespace aicsim::sim
