// A report as one page that needs no network.
#pragma once

#include "sim/result.hpp"

namespace aicsim::traces {

// It takes in the sources that the report names, as far as they can be read.
std::string to_html(const sim::Report& report);

// Of the files in this folder, which CMake builds in.
std::string_view page_markup();

}  // namespace aicsim::traces
