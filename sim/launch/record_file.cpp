#include "sim/launch/record_file.hpp"

#include <filesystem>

#include "models/json_file.hpp"
#include "sim/launch/json_node.hpp"
#include "sim/output_file.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;
using Json = JsonNode::Json;

// Of one entry, even if they reach nothing new.
constexpr size_t kLaunchesAlwaysKept = 4;

std::string dumped(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Text keeps what a JSON number would not, such as `inf`.
Json value_of(const std::string& text) {
    const Json value = Json::parse(text, nullptr, false);
    return value.is_discarded() ? Json(text) : value;
}

std::string as_glob(const std::string& path) {
    std::string glob = path.find('/') == std::string::npos ? "./" : "";
    for (const char c : path)
        glob += c == '*' || c == '?' || c == '[' ? std::string{'[', c, ']'} : std::string{c};
    return glob;
}

// By the files that they are for.
std::map<std::string, Json> read_sections(const std::string& path) {
    std::map<std::string, Json> sections;
    std::error_code error;
    if (!fs::is_regular_file(path, error) || fs::is_empty(path, error)) return sections;
    const Json file = Json::parse(models::read_json_text(path, models::kLargestSettingsMib), nullptr, false);
    const auto is_recorded = [](const Json& section) {
        return section.contains("launches") && section.contains("files") && section["files"].is_string();
    };
    if (!file.contains("kernels") || file.size() != 2 || !std::ranges::all_of(file["kernels"], is_recorded))
        throw std::runtime_error(path +
                                 " holds more than recorded launches, so --record will not replace it");
    for (const Json& section : file["kernels"]) sections[section["files"]] = section;
    return sections;
}

class Build {
public:
    void offer(const Json& launch, const Recording& recording) {
        ++offered_;
        Entry& entry = entries_[launch["entry"]];
        const size_t before = entry.ground.size();
        entry.ground.insert(recording.ground.begin(), recording.ground.end());
        const bool is_wanted = entry.ground.size() > before || entry.launches.size() < kLaunchesAlwaysKept;
        if (is_wanted && std::ranges::count(entry.launches, launch) == 0) entry.launches.push_back(launch);
    }

    [[nodiscard]] size_t offered() const { return offered_; }
    [[nodiscard]] Json launches() const {
        Json all = Json::array();
        for (const auto& [name, entry] : entries_) std::ranges::copy(entry.launches, std::back_inserter(all));
        return all;
    }

private:
    struct Entry {
        std::vector<Json> launches;
        std::set<std::string> ground;
    };

    std::map<std::string, Entry> entries_;
    size_t offered_ = 0;
};

void make_relative(Json& section, const fs::path& folder) {
    const auto relative = [&](const Json& path) {
        return fs::path(path.get<std::string>()).lexically_relative(folder).string();
    };
    section["files"] = as_glob(relative(section["files"]));
    if (section.contains("partner")) section["partner"] = relative(section["partner"]);
    if (!section.contains("include")) return;
    for (Json& path : section["include"]) path = relative(path);
}

}  // namespace

std::string section_of(const Settings& build, const Witness& launch) {
    const auto absolute = [](const std::string& path) {
        return fs::absolute(path).lexically_normal().string();
    };
    Json section{{"files", absolute(build.file)}};
    if (!build.partner.empty()) section["partner"] = absolute(build.partner);
    if (build.arch) section["arch"] = isa::name(*build.arch);
    if (!build.chip.empty() && !build.chip.ends_with(".json")) section["chip"] = build.chip;
    if (build.auto_sync) section["auto_sync"] = *build.auto_sync;
    if (build.core) section["core"] = isa::name(*build.core);
    for (const std::string& folder : build.include_folders) section["include"].push_back(absolute(folder));
    if (!build.defines.empty()) section["define"] = build.defines;
    Json arguments = Json::object();
    for (const auto& [name, text] : launch.args) arguments[name] = value_of(text);
    section["launches"] = {{"entry", launch.entry}, {"blocks", launch.blocks}, {"args", arguments}};
    return dumped(section);
}

std::set<std::string> ground_of(const KernelResult& result) {
    std::set<std::string> ground{result.blocks > 1 ? "several blocks" : "one block"};
    for (const SourceLine& line : result.coverage.reached)
        ground.insert(fmt::format("{}:{}", line.file, line.line));
    for (const Finding& finding : result.findings) {
        std::string lines = finding.rule;
        for (const Location& location : finding.locations) lines += fmt::format(" {}", location.line);
        ground.insert(lines);
    }
    return ground;
}

void check_record_path(const std::string& path) {
    if (path.empty()) return;
    read_sections(path);
    OutputFile::check_writable(path);
}

void write_record(const std::string& path, std::vector<Recording> recordings) {
    std::ranges::sort(recordings, {},
                      [](const Recording& one) { return std::tie(one.instructions, one.section); });
    std::map<std::string, Build> builds;  // by their settings
    for (const Recording& recording : recordings) {
        Json section = Json::parse(recording.section);
        const Json launch = section["launches"];
        section.erase("launches");
        builds[dumped(section)].offer(launch, recording);
    }
    std::map<std::string, Json> sections = read_sections(path);
    // A section has one set of macros, so of several builds of a file the most launched is kept.
    std::map<std::string, size_t> most_offered;
    for (const auto& [settings, build] : builds) {
        Json section = Json::parse(settings);
        make_relative(section, fs::absolute(path).lexically_normal().parent_path());
        size_t& most = most_offered[section["files"]];
        if (build.offered() <= most) continue;
        most = build.offered();
        section["launches"] = build.launches();
        sections[section["files"]] = section;
    }
    Json file{{"version", 1}, {"kernels", Json::array()}};
    for (const auto& [name, section] : sections) file["kernels"].push_back(section);
    OutputFile::save(path, dumped(file, 1) + '\n');
}

}  // namespace aicsim::sim
