// The folder that keeps what is costly to make again.
#pragma once

#include <string>
#include <string_view>

namespace aicsim::sim {

// AICSIM_CACHE, else aicsim under XDG_CACHE_HOME or ~/.cache. Absolute, and made on first use.
const std::string& cache_folder();

// 32 hexadecimal digits.
std::string content_hash(std::string_view bytes);

}  // namespace aicsim::sim
