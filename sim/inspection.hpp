// What the user asks to see or change of a run's values.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace aicsim::sim {

// On each track: for a page that has one picture, and for one that may have hundreds.
inline constexpr size_t kSlicesOfOnePicture = 4000, kSlicesOfManyPictures = 320;

// Which races get one. The usual ones are those that cost little.
enum class Witnesses { None, Usual, All };

struct Inspection {
    std::string schedule;
    bool traps_nan = false;
    std::vector<std::string> shown_lines;  // each [FILE:]LINE
    std::string shown_core, shown_folder;
    std::optional<uint64_t> shown_trip;
    size_t slices_drawn = 0;  // on each track of a picture; none is made for zero

    [[nodiscard]] bool needs_values() const { return !schedule.empty() || traps_nan || !shown_lines.empty(); }
};

}  // namespace aicsim::sim
