#include "tools/aicsim/outline.hpp"

#include <algorithm>

#include "sim/text/words.hpp"

namespace aicsim::tools {
namespace {

class OptionRecorder : public Options {
public:
    void add(const std::string& name, const std::string& placeholder, const std::string& help, Count count,
             Reader /*reader*/) override {
        options.push_back({sim::split(name, ","), placeholder, help, count});
    }

    void flag(const std::string& name, const std::string& help, bool& /*value*/) override {
        options.push_back({{name}, "", help});
    }

    std::vector<OptionOutline> options;
};

}  // namespace

std::string OptionOutline::choices() const {
    std::string words = placeholder;
    std::ranges::replace(words, '|', ' ');
    return words != placeholder ? words : "";
}

std::vector<CommandOutline> outline_commands() {
    std::vector<CommandOutline> outlines;
    for (const CommandInfo& info : all_commands()) {
        const std::unique_ptr<Command> command = info.make();
        OptionRecorder recorder;
        command->describe(recorder);
        outlines.push_back({info, std::move(recorder.options), command->topics()});
    }
    return outlines;
}

}  // namespace aicsim::tools
