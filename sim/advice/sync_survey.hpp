// Finds the flags and barriers that launches execute, in groups that can only go together.
#pragma once

#include <set>

#include "models/execution/observer.hpp"
#include "models/execution/sync_edits.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

// A barrier, or sets with all the waits that consume them.
struct SyncGroup {
    isa::Opcode opcode = isa::Opcode::SetFlag;  // SetFlag, Barrier or BarrierAll
    isa::Pipe from = isa::Pipe::S, to = isa::Pipe::S;
    std::vector<models::SyncPoint> points;
    std::vector<Location> locations;  // the lines to edit, in order
    uint64_t count = 0;               // of sets or barriers executed
};

class SyncSurvey : public models::Observer {
public:
    void on_step(const models::Step& step) override;

    // PIPE_ALL first, since it costs most; then barriers, then flags, each in order of line.
    [[nodiscard]] std::vector<SyncGroup> groups(SourceMap& sources) const;
    [[nodiscard]] bool uses_id(isa::Pipe from, isa::Pipe to, int id) const {
        return ids_.contains({from, to, id});
    }

private:
    struct Vertex {
        models::SyncPoint point;
        std::string_view mnemonic;
        bool from_event = false;
        // A scalar store follows it, which may be a signal to someone outside the launch.
        bool publishes = false;
        uint64_t count = 0;
    };

    size_t vertex_of(const models::SyncPoint& point);
    [[nodiscard]] std::vector<Location> lines_to_edit(SourceMap& sources) const;

    std::vector<Vertex> vertices_;
    std::map<models::SyncPoint, size_t> numbers_;
    std::set<std::pair<size_t, size_t>> edges_;  // from a set to a wait
    std::map<isa::ActorId, size_t> last_to_hold_scalar_;
    std::set<std::tuple<isa::Pipe, isa::Pipe, int64_t>> ids_;
};

}  // namespace aicsim::sim
