#include "tools/runtime/options.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "sim/text/number.hpp"
#include "sim/text/words.hpp"
#include "sim/values/reordering.hpp"

namespace aicsim::runtime {
namespace {

constexpr const char* kKnown =
    "--json, --sarif, --junit, --html, --schedule, --trap, --trace, --dump, --baseline, --chip, --timeout, "
    "--strict, "
    "--allow-incomplete and --timing";

double parse_seconds(const std::string& text) {
    const auto number = sim::Number::parse(text);
    if (number && number->real > 0) return number->real;
    throw std::runtime_error(fmt::format("--timeout: `{}` is not a positive number", text));
}

}  // namespace

Options Options::from_environment() {
    const char* text = std::getenv("AICSIM_OPTIONS");
    return parse(text != nullptr ? text : "");
}

Options Options::parse(const std::string& text) {
    Options options;
    traces::Publication& publication = options.publication;
    std::string timeout, trap;
    const std::map<std::string, std::string*> texts{{"--json", &publication.json},
                                                    {"--sarif", &publication.sarif},
                                                    {"--junit", &publication.junit},
                                                    {"--html", &publication.html},
                                                    {"--schedule", &options.inspection.schedule},
                                                    {"--trap", &trap},
                                                    {"--trace", &options.trace},
                                                    {"--baseline", &publication.baseline},
                                                    {"--chip", &options.chip},
                                                    {"--dump", &options.dump},
                                                    {"--timeout", &timeout}};
    const std::map<std::string, bool*> flags{{"--strict", &publication.strict},
                                             {"--allow-incomplete", &publication.allow_incomplete},
                                             {"--timing", &options.timing}};

    const sim::Words words = sim::split_quoted(text);
    for (size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const size_t equals = word.find('=');
        if (const auto flag = flags.find(word); flag != flags.end()) {
            *flag->second = true;
        } else if (const auto option = texts.find(word.substr(0, equals)); option != texts.end()) {
            *option->second = equals != std::string::npos ? word.substr(equals + 1)
                              : ++at < words.size()       ? words[at]
                                                          : "";
            if (option->second->empty()) throw std::runtime_error(option->first + " needs a value");
        } else if (word.starts_with("--values") || word == "--advise") {
            throw std::runtime_error(
                word +
                " is for `run` and `check`: a host program needs each launch's values, and cannot repeat it");
        } else {
            throw std::runtime_error(fmt::format("unknown option `{}`; there are {}", word, kKnown));
        }
    }
    if (!timeout.empty()) options.timeout = parse_seconds(timeout);
    if (!options.inspection.schedule.empty()) sim::Reordering::check_name(options.inspection.schedule);
    if (!trap.empty() && trap != "nan")
        throw std::runtime_error(fmt::format("only nan can be trapped, not `{}`", trap));
    options.inspection.traps_nan = !trap.empty();
    // The program may change its folder before it exits.
    for (std::string* path : {&publication.json, &publication.sarif, &publication.junit, &publication.html,
                              &publication.baseline, &options.trace, &options.dump}) {
        if (!path->empty()) *path = std::filesystem::absolute(*path);
    }
    return options;
}

}  // namespace aicsim::runtime
