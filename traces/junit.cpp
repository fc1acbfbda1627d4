#include "traces/junit.hpp"

#include "sim/utf8.hpp"
#include "traces/outcome.hpp"
#include "traces/text/diagnostic.hpp"

namespace aicsim::traces {
namespace {

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : sim::printable(text)) {
        const std::string_view entity = c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "";
        result += entity.empty() ? std::string_view(&c, 1) : entity;
    }
    return result;
}

// A parser turns a raw tab or line feed in an attribute into a blank.
std::string attribute(std::string_view name, std::string_view value) {
    std::string result = fmt::format(" {}=\"", name);
    for (const char c : escaped(value)) {
        result += c == '"' || c == '\n' || c == '\t' ? fmt::format("&#{};", static_cast<int>(c))
                                                     : std::string(1, c);
    }
    return result + '"';
}

std::string element(std::string_view name, std::string_view attributes, std::string_view text) {
    return fmt::format("   <{0}{1}>{2}</{0}>\n", name, attributes, escaped(text));
}

std::string findings_text(const sim::KernelResult& kernel, bool new_errors) {
    Page page({});
    for (const sim::Finding& finding : kernel.findings) {
        if (is_new_error(finding) == new_errors) put_finding(page, finding);
    }
    return page.take();
}

std::string obstacle_text(const sim::Obstacle& obstacle) {
    Page page({});
    put_obstacle(page, obstacle);
    return page.take();
}

std::string result_of(const sim::KernelResult& kernel, Outcome outcome) {
    if (outcome == Outcome::Passed) return {};
    if (outcome == Outcome::Failed) {
        const sim::Finding& first = *std::ranges::find_if(kernel.findings, is_new_error);
        return element("failure", attribute("type", first.rule) + attribute("message", first.message),
                       findings_text(kernel, true));
    }
    const std::string message = attribute("message", kernel.obstacle->reason);
    if (outcome == Outcome::Excused) return element("skipped", message, "");
    return element("error", attribute("type", "incomplete") + message, obstacle_text(*kernel.obstacle));
}

std::string test_case(const sim::KernelResult& kernel, bool allow_incomplete) {
    const std::string name =
        fmt::format("{} [{}]", kernel.entry.empty() ? kernel.file : kernel.entry, kernel.arch);
    const std::string remarks = findings_text(kernel, false);
    return fmt::format("  <testcase{}{} time=\"0\">\n{}{}  </testcase>\n",
                       attribute("classname", kernel.file), attribute("name", name),
                       result_of(kernel, outcome_of(kernel, allow_incomplete)),
                       remarks.empty() ? "" : element("system-out", "", remarks));
}

}  // namespace

std::string to_junit(const sim::Report& report, bool allow_incomplete) {
    const auto count = [&](Outcome outcome) { return count_outcomes(report, outcome, allow_incomplete); };
    const std::string totals =
        fmt::format(R"(name="aicsim" tests="{}" failures="{}" errors="{}" time="0")", report.kernels.size(),
                    count(Outcome::Failed), count(Outcome::Unjudged));
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    text +=
        fmt::format("<testsuites {0}>\n <testsuite {0} skipped=\"{1}\">\n", totals, count(Outcome::Excused));
    for (const sim::KernelResult& kernel : report.kernels) text += test_case(kernel, allow_incomplete);
    return text + " </testsuite>\n</testsuites>\n";
}

}  // namespace aicsim::traces
