#include "traces/sarif.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "sim/utf8.hpp"
#include "traces/baseline.hpp"
#include "traces/rules/catalogue.hpp"
#include "traces/text/diagnostic.hpp"
#include "traces/text/witness_text.hpp"

namespace aicsim::traces {
namespace {

using Json = nlohmann::ordered_json;

Json message(std::string_view text) {
    return {{"text", sim::printable(text)}};
}

// SARIF reads [text](target) in a message as a link, and {0} as a placeholder.
std::string literal(std::string_view text) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("](")) result += '\\';
        result.append(text[i] == '{' || text[i] == '}' ? 2 : 1, text[i]);
    }
    return result;
}

Json artifact(const std::string& file) {
    const std::string path = portable_path(file);
    std::string uri;
    for (const unsigned char c : path) {
        const bool plain = std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-' || c == '~';
        uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    }
    if (path.starts_with('/')) return {{"uri", "file://" + uri}};
    return {{"uri", uri}, {"uriBaseId", "%SRCROOT%"}};
}

// The column, in characters from 1, of a byte offset.
size_t column_at(std::string_view line, size_t offset) {
    size_t column = 1;
    for (line = line.substr(0, offset); !line.empty(); ++column)
        line.remove_prefix(sim::first_character(line).bytes);
    return column;
}

Json location_of(const sim::Location& location) {
    Json region{{"startLine", std::max(location.line, 1)}};
    if (location.column > 0 && location.length > 0) {
        const auto begin = static_cast<size_t>(location.column - 1);
        region["startColumn"] = column_at(location.text, begin);
        region["endColumn"] = column_at(location.text, begin + location.length);
    }
    Json json{{"physicalLocation", {{"artifactLocation", artifact(location.file)}, {"region", region}}}};
    if (!location.label.empty()) json["message"] = message(literal(location.label));
    return json;
}

sim::Location whole_file(const sim::KernelResult& kernel) {
    return {{kernel.file, 1}};
}

// The finding's other locations, then the callers of each.
std::vector<sim::Location> related_to(const sim::Finding& finding) {
    if (finding.locations.empty()) return {};
    std::vector<sim::Location> related(finding.locations.begin() + 1, finding.locations.end());
    for (const sim::Location& location : finding.locations) {
        for (const sim::SourceLine& caller : location.callers) {
            related.push_back({caller, fmt::format("leads to line {}", location.line)});
        }
    }
    return related;
}

// Code scanning shows a related location only where the message links to it.
std::string text_of(const sim::Finding& finding, const std::vector<sim::Location>& related) {
    std::string text = literal(finding.message);
    for (size_t i = 0; i < related.size(); ++i) {
        text += fmt::format("\n[Line {}]({}): {}", related[i].line, i + 1, literal(related[i].label));
    }
    for (const std::string& note : finding.notes) text += "\nNote: " + literal(note);
    if (finding.witness) text += "\nWitness: " + literal(damage_of(finding));
    if (!finding.fix.empty()) text += "\nFix: " + literal(finding.fix);
    if (!finding.command.empty()) return text + "\nReproduce: " + literal(finding.command);
    return finding.args.empty() ? text : text + "\nArguments: " + literal(spelled(finding.args));
}

// Only a cited line's text is known; on any other, a byte is taken for a character.
Json replacement_of(const sim::Insertion& edit, const sim::Finding& finding) {
    const auto cited =
        std::ranges::find_if(finding.locations, [&](const sim::SourceLine& line) { return line == edit; });
    const auto bytes = static_cast<size_t>(std::max(edit.column, 1));
    const size_t column = cited == finding.locations.end() ? bytes : column_at(cited->text, bytes - 1);
    return {{"deletedRegion", {{"startLine", edit.line}, {"startColumn", column}, {"endColumn", column}}},
            {"insertedContent", {{"text", sim::escape_bytes(edit.text)}}}};
}

Json fix_of(const sim::Finding& finding) {
    std::map<std::string, Json> by_file;
    for (const sim::Insertion& edit : finding.edits)
        by_file[edit.file].push_back(replacement_of(edit, finding));
    Json fix{{"description", message(literal(finding.fix))}};
    for (const auto& [file, replacements] : by_file) {
        fix["artifactChanges"].push_back(
            {{"artifactLocation", artifact(file)}, {"replacements", replacements}});
    }
    return fix;
}

// GitHub rejects a run with more.
constexpr size_t kMostResults = 25'000;

class Results {
public:
    [[nodiscard]] size_t size() const { return results_.size(); }

    void add(const sim::KernelResult& kernel, const sim::Finding& finding) {
        const std::vector<sim::Location> related = related_to(finding);
        Json result{{"ruleId", sim::printable(finding.rule)}};
        if (const RuleEntry* rule = find_rule(finding.rule))
            result["ruleIndex"] = rule - rule_catalogue().data();
        result["level"] = sim::kSeverityNames.at(isa::index_of(finding.severity));
        result["message"] = message(text_of(finding, related));
        result["locations"].push_back(
            location_of(finding.locations.empty() ? whole_file(kernel) : finding.locations.front()));
        for (size_t i = 0; i < related.size(); ++i) {
            Json location = location_of(related[i]);
            location["id"] = i + 1;
            result["relatedLocations"].push_back(std::move(location));
        }
        if (!finding.edits.empty()) result["fixes"].push_back(fix_of(finding));
        result["partialFingerprints"]["aicsimFinding/v1"] = numbered_hash(fingerprint(kernel, finding));
        result["occurrenceCount"] = std::max<uint64_t>(finding.count, 1);
        if (finding.in_baseline) result["baselineState"] = "unchanged";
        results_.push_back(std::move(result));
    }

    // Either every result has a state or none has.
    Json take() {
        if (results_.size() > kMostResults) keep_the_gravest();
        const auto has_state = [](const Json& result) { return result.contains("baselineState"); };
        if (std::any_of(results_.begin(), results_.end(), has_state)) {
            for (Json& result : results_) result.emplace("baselineState", "new");
        }
        return std::move(results_);
    }

private:
    void keep_the_gravest() {
        auto& results = results_.get_ref<Json::array_t&>();
        std::ranges::stable_sort(results, {}, [](const Json& result) {
            return std::pair(result.contains("baselineState"),
                             std::ranges::find(sim::kSeverityNames, result["level"].get<std::string>()));
        });
        results.resize(kMostResults);
    }

    std::string numbered_hash(const std::string& text) {
        const uint64_t hash = XXH3_64bits(text.data(), text.size());
        return fmt::format("{:016x}:{}", hash, ++occurrences_[hash]);
    }

    Json results_ = Json::array();
    std::map<uint64_t, int> occurrences_;
};

Json descriptor_of(const RuleEntry& rule) {
    const std::string help =
        fmt::format("{}\n\n```diff\n{}\n```\n\n{}", rule.fix, rule.example, kExampleSetting);
    return {{"id", rule.name},
            {"shortDescription", message(rule.summary)},
            {"fullDescription", message(rule.meaning)},
            {"help", {{"text", rule.fix}, {"markdown", literal(help)}}},
            {"defaultConfiguration", {{"level", sim::kSeverityNames.at(isa::index_of(rule.severity))}}}};
}

Json notification_of(const sim::KernelResult& kernel) {
    const sim::Obstacle& obstacle = *kernel.obstacle;
    Json json{{"level", "warning"},
              {"message",
               message(literal(fmt::format("{} is incomplete: {}", title_of(kernel), obstacle.reason)))}};
    json["locations"].push_back(location_of(obstacle.location.value_or(whole_file(kernel))));
    return json;
}

}  // namespace

std::string to_sarif(const sim::Report& report) {
    Json driver{{"name", "aicsim"}, {"version", AICSIM_VERSION}};
    for (const RuleEntry& rule : rule_catalogue()) driver["rules"].push_back(descriptor_of(rule));

    Results results;
    Json invocation{{"executionSuccessful", true}};
    for (const sim::KernelResult& kernel : report.kernels) {
        for (const sim::Finding& finding : kernel.findings) results.add(kernel, finding);
        if (kernel.obstacle) invocation["toolExecutionNotifications"].push_back(notification_of(kernel));
    }

    if (results.size() > kMostResults) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "warning"},
             {"message",
              message(fmt::format("only the gravest {} of {} findings are listed; the JSON report has all",
                                  kMostResults, results.size()))}});
    }

    Json run{{"columnKind", "unicodeCodePoints"}};
    run["tool"]["driver"] = std::move(driver);
    run["invocations"].push_back(std::move(invocation));
    run["results"] = results.take();
    Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
    log["runs"].push_back(std::move(run));
    return log.dump(1) + '\n';
}

}  // namespace aicsim::traces
