// The headers and names that an installed toolkit has and a checkout of asc-devkit lacks.
#pragma once

#include <array>
#include <map>
#include <string>

namespace aicsim::sim {

// Of the copy, in the order in which the compiler searches them.
inline constexpr std::array kLibraryFolders{"installed",       ".",
                                            "include",         "include/basic_api",
                                            "include/adv_api", "include/utils",
                                            "impl/basic_api",  "impl/adv_api",
                                            "impl/utils",      "impl/basic_api/dav_c220"};

// By their paths in the copy. Some take the place of one of the library's.
std::map<std::string, std::string> added_headers(const std::string& tiling_structs);

// Further names of folders in the copy, each with its folder.
std::map<std::string, std::string> installed_names();

// The structs that a host header defines with BEGIN_TILING_DATA_DEF, as a kernel sees them.
std::string plain_tiling_structs(const std::string& text);

// Of a folder in the library.
bool is_for_another_target(std::string_view name);

}  // namespace aicsim::sim
