#include "traces/baseline.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "sim/finding_lines.hpp"

namespace aicsim::traces {
namespace {

using Findings = std::vector<const sim::Finding*>;

std::string identity_of(const sim::KernelResult& kernel) {
    return portable_path(kernel.file) + '\n' + kernel.entry + '\n' + kernel.arch;
}

std::string code_of(const std::string& file, const std::string& text) {
    std::string code = text.substr(0, text.find("//"));
    std::erase_if(code, [](unsigned char c) { return std::isspace(c) != 0; });
    return std::filesystem::path(file).filename().string() + ':' + code;
}

enum class Callers : bool { LeftOut, Included };

std::string key_of(const sim::KernelResult& kernel, const sim::Finding& finding,
                   std::span<const sim::Location> locations, Callers callers) {
    std::multiset<std::string> cited;
    for (const sim::Location& location : locations) {
        std::string code = code_of(location.file, location.text);
        for (const sim::Caller& caller :
             callers == Callers::Included ? location.callers : std::vector<sim::Caller>{})
            code += '<' + code_of(caller.file, caller.text);
        cited.insert(code);
    }
    std::string text = identity_of(kernel) + '\n' + finding.rule;
    for (const std::string& code : cited) text += '\n' + code;
    return callers == Callers::Included ? text + '\n' + finding.flag : text;
}

std::string key_of(const sim::KernelResult& kernel, const sim::Finding& finding, Callers callers) {
    return key_of(kernel, finding, sim::leading_locations(finding), callers);
}

// How far lines have moved must not decide, but among findings on identical code it tells which one is new.
bool keeps_its_line(const sim::Finding& earlier, const sim::Finding& now) {
    const auto numbers = [](const sim::Finding& finding) {
        std::multiset<int> all;
        for (const sim::Location& location : sim::leading_locations(finding)) {
            for (const sim::SourceLine& line : sim::call_chain(location)) all.insert(line.line);
        }
        return all;
    };
    return numbers(earlier) == numbers(now);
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
    return key_of(kernel, finding, finding.locations, Callers::LeftOut);
}

Baseline::Baseline(sim::Report report) : report_(std::move(report)) {
    for (const sim::KernelResult& kernel : report_.kernels) {
        const Callers callers = kernel.tells_callers_apart ? Callers::Included : Callers::LeftOut;
        for (const sim::Finding& finding : kernel.findings)
            (kernel.tells_callers_apart ? findings_ : findings_by_lines_)[key_of(kernel, finding, callers)]
                .push_back(&finding);
        if (kernel.obstacle) unjudged_.insert(identity_of(kernel));
    }
}

void Baseline::apply_to(sim::KernelResult& kernel) {
    for (sim::Finding& finding : kernel.findings) finding.in_baseline = false;
    for (const bool same_lines : {true, false}) {
        for (sim::Finding& finding : kernel.findings) {
            if (finding.in_baseline) continue;
            finding.in_baseline =
                take_match(findings_[key_of(kernel, finding, Callers::Included)], finding, same_lines);
            if (finding.in_baseline ||
                !take_match(findings_by_lines_[key_of(kernel, finding, Callers::LeftOut)], finding,
                            same_lines))
                continue;
            for (sim::Finding& alike : kernel.findings) {
                alike.in_baseline |= alike.rule == finding.rule && alike.severity >= finding.severity &&
                                     sim::identifying_lines(alike) == sim::identifying_lines(finding);
            }
        }
    }
    // What follows a deadlock never ran, so a new fault there would pass.
    const auto ends_the_run = [](const sim::Finding& finding) {
        return finding.in_baseline && finding.rule == isa::rule::kDeadlock &&
               finding.severity == sim::Severity::Error;
    };
    if (!kernel.obstacle && std::ranges::any_of(kernel.findings, ends_the_run))
        kernel.obstacle = sim::Obstacle{.reason = "the run ended at a deadlock that the baseline accepts"};
    if (kernel.obstacle) kernel.obstacle->in_baseline = unjudged_.contains(identity_of(kernel));
}

}  // namespace aicsim::traces
