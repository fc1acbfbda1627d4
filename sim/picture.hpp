// What --html draws of one launch or program. Its size is bounded, however long the run was.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aicsim::sim {

struct Picture {
    // The rest refers to these by index.
    struct Line {
        std::string file;
        int line = 0;
        std::string what;
        uint64_t count = 0;
        uint64_t cycles = 0;  // the mean over the cores that ran it
    };
    // A pipe of one core, or with no core the critical path.
    struct Track {
        std::string core, pipe;
        // Four numbers each: begin, end, busy cycles and line. Neighbours are joined where there are too
        // many.
        std::vector<uint64_t> slices;
    };
    struct Tile {
        std::string core, memory, name;
        uint64_t begin = 0, end = 0, capacity = 0;
        // Four numbers each, as slices: from a write to the last read of what it wrote.
        std::vector<uint64_t> lives;
    };
    struct Task {
        uint64_t number = 0;
        std::string kernel;
        int rank = 0;
        uint64_t line = 0, begin = 0, end = 0;
        bool is_critical = false;
        std::vector<uint64_t> after;  // by index
    };

    std::vector<Line> lines;
    std::vector<Track> tracks;
    std::vector<Tile> tiles;
    std::vector<Task> tasks;
};

}  // namespace aicsim::sim
