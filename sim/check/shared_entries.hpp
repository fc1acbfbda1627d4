// Entries that stand in one file and are compiled through others.
#pragma once

#include <set>

#include "sim/check/discovery.hpp"

namespace aicsim::sim {

class SharedEntries {
public:
    // Reads the files, and follows the includes of those that may lead to another's entry.
    SharedEntries(const std::vector<Assignment>& assignments, const std::vector<std::string>& headers);

    // The headers that define an entry and that no assignment's file includes.
    [[nodiscard]] const std::vector<std::string>& unclaimed_headers() const { return unclaimed_; }

    // Of the assignments that would compile the same entries in the same way, keeps one, and makes the others
    // its `includers`. The file that defines the entries is preferred, since a fix can be made there.
    void merge_includers(std::vector<Assignment>& assignments) const;

private:
    std::set<std::string> includers_;  // files that may include an entry
    std::set<std::string> included_;   // the canonical names of what they include
    std::vector<std::string> unclaimed_;
};

// The same for every way to name one file.
std::string canonical_name(const std::string& path);

}  // namespace aicsim::sim
