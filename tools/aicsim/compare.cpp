// aicsim compare: cycles before and after a change.
#include "traces/compare.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "sim/result_json.hpp"
#include "sim/text/number.hpp"
#include "tools/aicsim/command.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kCompareExamples = R"(Examples:
  aicsim compare main.json branch.json
  aicsim compare main.json branch.json --max-slowdown 2

Exit status: 1 if a kernel is slower than --max-slowdown allows; 2 if no kernel can be compared or, with
--max-slowdown, if one can no longer be timed.)";

double parse_percent(const std::string& text) {
    const auto number = sim::Number::parse(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
    if (!number || !std::isfinite(number->real) || number->real < 0) {
        throw std::runtime_error("`" + text + "` is not a percentage of zero or more");
    }
    return number->real;
}

class Compare : public Command {
public:
    void describe(Options& options) override {
        options.text("OLD", "", "The JSON report from before the change", before_, Options::Count::One);
        options.text("NEW", "", "The JSON report from after it", after_, Options::Count::One);
        options.add("--max-slowdown", "PERCENT", "Fail if a kernel's cycles grow by more",
                    Options::Count::Optional, [&](const std::string& text) { limit_ = parse_percent(text); });
    }

    int execute() override {
        const sim::Report before = sim::read_report(before_);
        const sim::Report after = sim::read_report(after_);
        const traces::Comparison comparison =
            traces::compare(before, after, limit_, traces::TextStyle::for_descriptor(STDOUT_FILENO));
        std::fputs(comparison.text.c_str(), stdout);
        return comparison.status;
    }

private:
    std::string before_, after_;
    std::optional<double> limit_;
};

const CommandRegistration kRegistered{{"compare", "Show cycles per kernel and pipe, before and after",
                                       kCompareExamples, make_command<Compare>}};

}  // namespace
}  // namespace aicsim::tools
