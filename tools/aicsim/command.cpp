#include "tools/aicsim/command.hpp"

#include <algorithm>
#include <stdexcept>

namespace aicsim::tools {
namespace {

std::vector<CommandInfo>& registry() {
    static std::vector<CommandInfo> commands;
    return commands;
}

std::string not_empty(std::string text) {
    if (text.empty()) throw std::runtime_error("the value is empty");
    return text;
}

}  // namespace

void Options::text(const std::string& name, const std::string& placeholder, const std::string& help,
                   std::string& value, Count count) {
    add(name, placeholder, help, count, [&value](const std::string& given) { value = not_empty(given); });
}

void Options::list(const std::string& name, const std::string& placeholder, const std::string& help,
                   std::vector<std::string>& values, Count count) {
    add(name, placeholder, help, count,
        [&values](const std::string& given) { values.push_back(not_empty(given)); });
}

CommandRegistration::CommandRegistration(CommandInfo info) {
    const auto place = std::ranges::upper_bound(registry(), info.name, {}, &CommandInfo::name);
    registry().insert(place, std::move(info));
}

const std::vector<CommandInfo>& all_commands() {
    return registry();
}

}  // namespace aicsim::tools
