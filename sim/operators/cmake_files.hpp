// Reads a CMakeLists.txt without running it, as far as a kernel's settings need.
#pragma once

#include <filesystem>

#include "sim/text/words.hpp"

namespace aicsim::sim {

struct CmakeCommand {
    std::string name;        // in small letters, without underscores
    Words arguments;         // with the variables that the file itself sets put in
    bool is_certain = true;  // no condition that may fail lies around it
};

// Without those that are for another chip, operator or target.
std::vector<CmakeCommand> cmake_commands_for(const std::string& text, const std::filesystem::path& kernel);

bool names_only_other_chips(const Words& words);

}  // namespace aicsim::sim
