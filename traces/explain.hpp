// What `aicsim explain` prints.
#pragma once

#include <string>
#include <string_view>

#include "traces/text.hpp"

namespace aicsim::traces {

// The topic is a rule or a device's error code; an empty one lists them all. Throws std::runtime_error
// for one that is unknown.
std::string explain(std::string_view topic, TextStyle style);

// The whole catalogue in Markdown: the text of docs/rules.md.
std::string rules_manual();

}  // namespace aicsim::traces
