// The JSON names of a picture's fields; see result_fields.hpp.
#pragma once

#include "sim/picture.hpp"

namespace aicsim::sim::fields {

void describe(auto& io, Picture::Line& line) {
    io.field("file", line.file);
    io.field("line", line.line);
    io.field("what", line.what);
    io.field("count", line.count);
    io.field("cycles", line.cycles);
}

void describe(auto& io, Picture::Track& track) {
    io.field("core", track.core);
    io.field("pipe", track.pipe);
    io.field("slices", track.slices);
}

void describe(auto& io, Picture::Tile& tile) {
    io.field("core", tile.core);
    io.field("memory", tile.memory);
    io.field("name", tile.name);
    io.field("begin", tile.begin);
    io.field("end", tile.end);
    io.field("capacity", tile.capacity);
    io.field("lives", tile.lives);
}

void describe(auto& io, Picture::Task& task) {
    io.field("number", task.number);
    io.field("kernel", task.kernel);
    io.field("rank", task.rank);
    io.field("line", task.line);
    io.field("begin", task.begin);
    io.field("end", task.end);
    io.sparse("critical", task.is_critical);
    io.field("after", task.after);
}

void describe(auto& io, Picture& picture) {
    io.field("lines", picture.lines);
    io.field("tracks", picture.tracks);
    io.field("tiles", picture.tiles);
    io.field("tasks", picture.tasks);
}

}  // namespace aicsim::sim::fields
