// What the compiler says, in the user's terms.
#pragma once

#include "sim/compile/compile.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

// With the user's file names in place of the staged ones, and no path of our own.
std::string in_users_terms(std::string output, const std::vector<UserFile>& files);

// The first error is the reason. Its location is the user's line nearest to it.
Obstacle compile_failure(const std::string& output, const std::vector<UserFile>& files);

// The prerequisites of the first rule in a Makefile that -MD wrote.
Words prerequisites(std::string_view makefile);

}  // namespace aicsim::sim
