// Compiled objects by key. An entry that is damaged or out of date is a miss.
#pragma once

#include <optional>

#include "sim/compile/words.hpp"

namespace aicsim::sim {

struct CachedObject {
    std::string bytes;
    Words dependencies;  // the files that the compiler read besides those that the key covers
};

std::optional<CachedObject> find_object(const std::string& key);
void store_object(const std::string& key, const CachedObject& object);

// Changes when one of the files does.
std::string fingerprint(const Words& paths);

bool is_system_file(const std::string& path);

}  // namespace aicsim::sim
