// Compiled objects by key. An entry that is damaged or out of date is a miss.
#pragma once

#include <optional>

#include "sim/text/words.hpp"

namespace aicsim::sim {

struct CachedObject {
    std::string bytes;
    Words dependencies;      // the files that the compiler read besides those that the key covers
    Words places_looked_at;  // absolute; only whether a file is there counts

    // Changes when one of those does.
    [[nodiscard]] std::string fingerprint() const;
};

std::optional<CachedObject> find_object(const std::string& key);
void store_object(const std::string& key, const CachedObject& object);

bool is_system_file(const std::string& path);

}  // namespace aicsim::sim
