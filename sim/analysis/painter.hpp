// Makes the picture of a run: time by line, the pipes of the first cores, and the lives of their tiles.
#pragma once

#include <deque>

#include "models/timing/timing.hpp"
#include "sim/analysis/slice_list.hpp"
#include "sim/history/mention.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

class Painter : public models::Observer, public models::Timeline {
public:
    // It passes on to `next` all that it hears, unless that is null.
    Painter(size_t most_slices, const models::Target& target, SourceMap& sources, models::Timeline* next)
        : most_slices_(most_slices), target_(target), sources_(sources), next_(next) {}

    [[nodiscard]] models::Interest interest() const override { return {.steps = {isa::Opcode::Data}}; }
    void on_core_start(const models::CoreView& core) override;
    void on_step(const models::Step& step) override;

    void add(const Slice& slice) override;
    void add_sample(const Sample& sample) override;
    void add_critical(const Stretch& stretch) override;

    [[nodiscard]] Picture picture() const;

private:
    struct Line {
        Picture::Line shown;
        std::set<std::string, std::less<>> cores;
    };
    struct Tile {
        // Steps of different pipes are timed in no fixed order, so each life is closed only at the end.
        std::vector<SliceList::Slice> lives;
        bool was_read = true;
        uint64_t writes = 0, writes_per_life = 1;
    };
    struct Use {
        Tile* tile;
        uint64_t write;  // the number of the one whose bytes it uses
    };

    size_t line_of(const Mention& instruction);
    Tile* tile_of(const models::Step& step, const isa::Access& access);
    void note_use(const Use& use, const Slice& slice, size_t line) const;

    size_t most_slices_;
    const models::Target& target_;
    SourceMap& sources_;
    models::Timeline* next_;
    std::vector<Line> lines_;
    std::map<std::pair<isa::SiteId, std::string_view>, size_t> line_by_site_;
    std::map<std::tuple<std::string, int, std::string_view>, size_t> line_by_place_;
    std::set<std::string, std::less<>> drawn_cores_;
    std::set<isa::ActorId> mapped_actors_;
    std::map<std::pair<std::string, isa::Pipe>, SliceList> tracks_;
    SliceList critical_{most_slices_};  // backwards, from UINT64_MAX
    // By core, bytes and name. A helper's parameter keeps the name under which its TASSIGN was first used.
    std::map<std::tuple<std::string, isa::Space, uint64_t, uint64_t, std::string>, Tile> tiles_;
    std::map<std::tuple<isa::ActorId, isa::Space, uint64_t, uint64_t, isa::SiteId>, Tile*> placed_;
    std::map<std::pair<isa::ActorId, isa::Pipe>, std::deque<std::vector<Use>>> untimed_;
};

}  // namespace aicsim::sim
