#include "traces/baseline.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>

namespace aicsim::traces {
namespace {

using Findings = std::vector<const sim::Finding*>;

std::string identity_of(const sim::KernelResult& kernel) {
    return portable_path(kernel.file) + '\n' + kernel.entry + '\n' + kernel.arch;
}

std::string code_of(const sim::Location& location) {
    std::string code = location.text.substr(0, location.text.find("//"));
    std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
    return code;
}

// How far lines have moved must not decide, but among findings on identical code it tells which one is new.
bool keeps_its_line(const sim::Finding& earlier, const sim::Finding& now) {
    return std::ranges::equal(earlier.locations, now.locations, {}, &sim::Location::line,
                              &sim::Location::line);
}

bool take_match(Findings& earlier, const sim::Finding& finding, bool same_lines) {
    const auto match = std::ranges::find_if(earlier, [&](const sim::Finding* candidate) {
        return candidate->severity <= finding.severity &&
               (!same_lines || keeps_its_line(*candidate, finding));
    });
    if (match == earlier.end()) return false;
    earlier.erase(match);
    return true;
}

}  // namespace

std::string portable_path(const std::string& path) {
    namespace fs = std::filesystem;
    const fs::path normal = fs::path(path).lexically_normal();
    const fs::path relative = normal.lexically_relative(fs::current_path());
    return (relative.empty() || *relative.begin() == ".." ? normal : relative).string();
}

std::string fingerprint(const sim::KernelResult& kernel, const sim::Finding& finding) {
    std::multiset<std::string> cited;
    for (const sim::Location& location : finding.locations) {
        cited.insert(std::filesystem::path(location.file).filename().string() + ':' + code_of(location));
    }
    std::string text = identity_of(kernel) + '\n' + finding.rule;
    for (const std::string& code : cited) text += '\n' + code;
    return text;
}

void apply_baseline(sim::Report& report, const sim::Report& baseline) {
    std::map<std::string, Findings> earlier;
    std::set<std::string> unjudged;
    for (const sim::KernelResult& kernel : baseline.kernels) {
        for (const sim::Finding& finding : kernel.findings)
            earlier[fingerprint(kernel, finding)].push_back(&finding);
        if (kernel.obstacle) unjudged.insert(identity_of(kernel));
    }
    for (sim::KernelResult& kernel : report.kernels) {
        if (kernel.obstacle) kernel.obstacle->in_baseline = unjudged.contains(identity_of(kernel));
        for (sim::Finding& finding : kernel.findings) {
            finding.in_baseline = take_match(earlier[fingerprint(kernel, finding)], finding, true);
        }
        for (sim::Finding& finding : kernel.findings) {
            if (finding.in_baseline) continue;
            finding.in_baseline = take_match(earlier[fingerprint(kernel, finding)], finding, false);
        }
    }
}

}  // namespace aicsim::traces
