#include "traces/baseline.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <regex>

#include "sim/finding_lines.hpp"

namespace aicsim::traces {
namespace {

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

// PyPTO ends the name of a build folder with the time.
std::string without_time_stamp(const sim::KernelResult& kernel) {
    static const std::regex kBeforeSources(R"((_\d{4,})+(/(next_levels/[^/]+/)?(kernels/ai[cv]|ptoas)/))");
    static const std::regex kOfProgram(R"((_\d{4,})+()/?$)");
    const std::string path =
        std::regex_replace(portable_path(kernel.file), kernel.program ? kOfProgram : kBeforeSources, "$2");
    return path + '\n' + kernel.entry + '\n' + kernel.arch;
}

// ptoas numbers its locals, so those are left out. The names that the message quotes are the generator's own.
std::string regenerated_key_of(const sim::KernelResult& kernel, const sim::Finding& finding) {
    static const std::regex kNumbered(R"(\b([vij])\d+\b|(_inline|__ssa_v|`task|params_t)\d+|(`)\d+(?=`))");
    static const std::regex kQuoted("`[^`]*`");
    std::string key = key_of(kernel, finding, Callers::Included).substr(identity_of(kernel).size());
    for (std::sregex_iterator name(finding.message.begin(), finding.message.end(), kQuoted), end; name != end;
         ++name)
        key += name->str();
    return without_time_stamp(kernel) + std::regex_replace(key, kNumbered, "$1$2$3");
}

bool is_generated(const sim::KernelResult& kernel) {
    return kernel.program ||
           std::ranges::any_of(std::array{"kernels/aiv/", "kernels/aic/", "ptoas/"}, [&](const char* folder) {
               return kernel.file.find(folder) != std::string::npos;
           });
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
        for (const sim::Finding& finding : kernel.findings) {
            if (is_generated(kernel))
                findings_regenerated_[regenerated_key_of(kernel, finding)].push_back(&finding);
        }
        if (kernel.obstacle) unjudged_.insert(without_time_stamp(kernel));
    }
}

bool Baseline::take_match(const Findings& earlier, const sim::Finding& finding, bool same_lines) {
    const auto match = std::ranges::find_if(earlier, [&](const sim::Finding* candidate) {
        return !taken_.contains(candidate) && candidate->severity <= finding.severity &&
               (!same_lines || keeps_its_line(*candidate, finding));
    });
    return match != earlier.end() && taken_.insert(*match).second;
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
    for (const bool same_lines : {true, false}) {
        for (sim::Finding& finding : kernel.findings) {
            if (!finding.in_baseline && is_generated(kernel))
                finding.in_baseline = take_match(findings_regenerated_[regenerated_key_of(kernel, finding)],
                                                 finding, same_lines);
        }
    }
    // What follows a deadlock never ran, so a new fault there would pass.
    const auto ends_the_run = [](const sim::Finding& finding) {
        return finding.in_baseline && finding.rule == isa::rule::kDeadlock &&
               finding.severity == sim::Severity::Error;
    };
    if (!kernel.obstacle && std::ranges::any_of(kernel.findings, ends_the_run))
        kernel.obstacle = sim::Obstacle{.reason = "the run ended at a deadlock that the baseline accepts"};
    if (kernel.obstacle) kernel.obstacle->in_baseline = unjudged_.contains(without_time_stamp(kernel));
}

}  // namespace aicsim::traces
