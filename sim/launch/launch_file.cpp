#include "sim/launch/launch_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models/json_file.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/json_node.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;
using Json = JsonNode::Json;
using Node = JsonNode;

constexpr int kVersion = 1;
constexpr int64_t kLargestCount = 1 << 30;

std::string beside(const fs::path& folder, const Node& node) {
    std::string path = node.text();
    std::ranges::replace(path, '\\', '/');
    return (folder / path).lexically_normal();
}

std::vector<std::string> read_globs(const Node& node) {
    std::vector<std::string> globs;
    for (const Node& item : node.items()) globs.push_back(beside({}, item));
    return globs;
}

Range read_range(const Node& node) {
    node.allow_only({"min", "max", "step"});
    const Node min = node.required("min");
    const Node max = node.required("max");
    Range range{.low = min.real(), .high = max.real(), .is_whole = min.is_whole() && max.is_whole()};
    if (range.is_whole) {
        range.min = min.integer();
        range.max = max.integer(range.min);
    } else if (range.high < range.low) {
        max.expected(fmt::format("a number from {} up", range.low));
    }
    if (const auto step = node["step"]) {
        if (!range.is_whole) step->reject("only a range of whole numbers has a step");
        range.step = step->integer(1);
    }
    return range;
}

void read_argument(const fs::path& folder, const std::string& name, const Node& node, Settings& settings) {
    const Json& value = node.json();
    if (value.is_object()) {
        settings.ranges.emplace_back(name, read_range(node));
    } else if (value.is_array() && name.ends_with(".shape")) {
        std::vector<int64_t> extents;
        for (const Node& item : node.items()) extents.push_back(item.integer(0, INT64_MAX));
        settings.args.emplace_back(name, fmt::format("[{}]", fmt::join(extents, ",")));
    } else if (value.is_array()) {
        node.expected("a number, a .npy file, null or a range such as {\"min\": 1, \"max\": 64}");
    } else if (!value.is_string()) {
        settings.args.emplace_back(name, value.dump());
    } else {
        const std::string text = node.text();
        // An operator's types, shapes and attributes are words too.
        std::error_code ignored;
        const bool is_word =
            text.find_first_of("./") == std::string::npos && !fs::exists(folder / text, ignored);
        const bool is_path = !is_word && !Number::parse(text) && text != kNullPointer &&
                             text != kInventedAddress && text != kOwnRank && text != kCommContext;
        settings.args.emplace_back(name, is_path ? beside(folder, node) : text);
    }
}

// The ends, and the next two counts after the first: of these one leaves a ragged tail.
std::vector<int> counts_in_range(const Node& node) {
    const Range range = read_range(node);
    const int64_t min = node.required("min").integer(1, kMostBlocks);
    const int64_t steps = (node.required("max").integer(min, kMostBlocks) - min) / range.step;
    std::vector<int> counts;
    for (int64_t i = 0; i <= steps; ++i) {
        if (i < 3 || i == steps) counts.push_back(static_cast<int>(min + i * range.step));
    }
    return counts;
}

void read_blocks(const Node& node, Settings& settings) {
    if (node.json().is_object()) {
        settings.other_blocks = counts_in_range(node);
    } else {
        for (const Node& item : node.items()) settings.other_blocks.push_back(item.integer(1, kMostBlocks));
    }
    if (settings.other_blocks.empty()) node.reject("the list is empty");
    settings.blocks = settings.other_blocks.front();
    settings.other_blocks.erase(settings.other_blocks.begin());
}

Witness read_launch(const fs::path& folder, const Node& node) {
    node.allow_only({"entry", "blocks", "args"});
    Settings read;
    if (const auto args = node["args"]) {
        for (const std::string& name : args->keys()) read_argument(folder, name, args->required(name), read);
        if (!read.ranges.empty()) args->reject("one launch has values, and no ranges");
    }
    Witness launch{.args = std::move(read.args)};
    if (const auto entry = node["entry"]) launch.entry = entry->text();
    if (const auto blocks = node["blocks"]) launch.blocks = static_cast<int>(blocks->integer(1, kMostBlocks));
    return launch;
}

LaunchFile::Section read_section(const std::string& path, const Node& node) {
    node.allow_only({"files", "entry", "arch", "chip", "core", "partner", "blocks", "ranks", "args",
                     "include", "define", "timeout", "budget", "min_coverage", "launches", "ascend_c",
                     "auto_sync"});
    const fs::path folder = fs::path(path).parent_path();
    Settings settings;
    if (const auto entry = node["entry"]) settings.entry = entry->text();
    if (const auto arch = node["arch"]) {
        settings.arch = arch->parsed(parse_arch);
        settings.arch_reason = "given in " + path;
    }
    if (const auto chip = node["chip"])
        settings.chip = chip->text().ends_with(".json") ? beside(folder, *chip) : chip->text();
    if (const auto library = node["ascend_c"]) settings.ascend_c = beside(folder, *library);
    if (const auto auto_sync = node["auto_sync"]) {
        if (!auto_sync->json().is_boolean()) auto_sync->expected("true or false");
        settings.auto_sync = auto_sync->json().get<bool>();
        settings.auto_sync_reason = "given in " + path;
    }
    if (const auto core = node["core"]) settings.core = core->parsed(parse_core);
    if (const auto partner = node["partner"]) settings.partner = beside(folder, *partner);
    if (const auto blocks = node["blocks"]) read_blocks(*blocks, settings);
    if (const auto ranks = node["ranks"]) settings.ranks = ranks->integer(1, kMostRanks);
    if (const auto args = node["args"]) {
        for (const std::string& name : args->keys())
            read_argument(folder, name, args->required(name), settings);
    }
    if (const auto include = node["include"]) {
        for (const Node& item : include->items()) settings.include_folders.push_back(beside(folder, item));
    }
    if (const auto define = node["define"]) {
        for (const Node& item : define->items()) settings.defines.push_back(item.text());
    }
    if (const auto timeout = node["timeout"])
        settings.limits.timeout = static_cast<double>(timeout->integer(1, kLargestCount));
    if (const auto budget = node["budget"]) settings.budget = budget->integer(1, kLargestBudget);
    if (const auto percent = node["min_coverage"]) settings.min_coverage = percent->integer(0, 100);
    if (const auto launches = node["launches"]) {
        for (const Node& item : launches->items()) settings.recorded.push_back(read_launch(folder, item));
    }
    const Node files = node.required("files");
    LaunchFile::Section section{read_globs(files), std::move(settings)};
    for (const std::string& glob : section.globs) {
        std::error_code error;
        const bool names_one_path =
            glob.find('/') != std::string::npos && glob.find_first_of("*?[") == std::string::npos;
        if (names_one_path && !fs::exists(folder / glob, error)) {
            files.reject(fmt::format("there is no file {}", (folder / glob).string()));
        }
    }
    return section;
}

}  // namespace

LaunchFile LaunchFile::read(const std::string& path) {
    try {
        const Json json =
            Json::parse(models::read_json_text(path, models::kLargestSettingsMib), nullptr, true, true);
        const Node root(json, "");
        if (!json.is_object()) root.expected("an object");
        if (const Node version = root.required("version"); version.integer() != kVersion) {
            version.reject(fmt::format("this aicsim reads version {}, not {}", kVersion, version.integer()));
        }
        root.allow_only({"$schema", "version", "exclude", "kernels"});
        LaunchFile file{path, fs::absolute(path).lexically_normal().parent_path()};
        if (const auto excluded = root["exclude"]) file.excluded = read_globs(*excluded);
        if (const auto kernels = root["kernels"]) {
            for (const Node& section : kernels->items()) file.sections.push_back(read_section(path, section));
        }
        return file;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
    }
}

}  // namespace aicsim::sim
