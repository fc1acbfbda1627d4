#include "sim/analysis/painter.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kMostTiles = 400;
constexpr size_t kSlicesPerLife = 8;
constexpr uint64_t kNever = UINT64_MAX;

// Lines are numbered by their places, since the order in which they were met depends on the compiler.
std::vector<uint64_t> flattened(const std::vector<SliceList::Slice>& slices,
                                const std::vector<size_t>& numbers) {
    std::vector<uint64_t> flat;
    for (const auto& [begin, end, busy, line] : slices) {
        if (begin < end) flat.insert(flat.end(), {begin, end, busy, numbers[line]});
    }
    return flat;
}

void join(SliceList::Slice& life, const SliceList::Slice& more) {
    if (more.begin < life.begin) life.line = more.line;
    life.begin = std::min(life.begin, more.begin);
    life.end = std::max(life.end, more.end);
    life.busy += more.busy;
}

}  // namespace

void Painter::on_core_start(const models::CoreView& core) {
    const bool is_cube = core.kind == isa::CoreKind::Cube;
    if (core.device == 0 && core.physical < (is_cube ? 1 : 2)) drawn_cores_.insert(core.name);
    if (core.task == models::TaskId{} && core.block == 0 && core.subblock == 0)
        mapped_actors_.insert(core.actor);
}

size_t Painter::line_of(const Mention& instruction) {
    const auto [known, is_new] = line_by_site_.try_emplace({instruction.site, instruction.mnemonic});
    if (!is_new) return known->second;
    const SourceLine place = instruction.site != 0
                                 ? SourceLine(sources_.locate(instruction.site, instruction.mnemonic))
                                 : SourceLine{};
    const auto [line, is_new_line] =
        line_by_place_.try_emplace({place.file, place.line, instruction.mnemonic}, lines_.size());
    if (is_new_line) lines_.push_back({{place.file, place.line, std::string(instruction.mnemonic)}});
    return known->second = line->second;
}

Painter::Tile* Painter::tile_of(const models::Step& step, const isa::Access& access) {
    const isa::Region& region = access.region;
    if (step.skipped || region.space() == isa::Space::Gm || region.empty()) return nullptr;
    const bool is_declared = access.tile_bytes > 0;
    // A scalar's accesses to a view would make a tile of each element.
    if (!is_declared && step.instruction.pipe == isa::Pipe::S) return nullptr;
    const uint64_t begin = is_declared ? access.tile_begin : region.begin();
    const uint64_t end = is_declared ? begin + access.tile_bytes : region.end();
    Tile*& placed =
        placed_[{step.core.actor, region.space(), begin, end, is_declared ? access.assigned_at : 0}];
    if (placed != nullptr || tiles_.size() == kMostTiles) return placed;
    const isa::Instruction& instruction = step.instruction;
    const std::string name =
        access.role == isa::Access::Role::HiddenScratch ? "hidden scratch"
        : access.operand >= 0 ? sources_.operand_name(instruction.site, instruction.mnemonic, access.operand)
                              : "";
    return placed = &tiles_[{step.core.name, region.space(), begin, end, name}];
}

void Painter::on_step(const models::Step& step) {
    if (!mapped_actors_.contains(step.core.actor)) return;
    std::vector<Use>& uses = untimed_[{step.core.actor, step.instruction.pipe}].emplace_back();
    std::set<const Tile*> read_now;
    for (const bool writes : {false, true}) {
        for (const isa::Access& access : step.instruction.accesses) {
            Tile* tile = access.writes() == writes ? tile_of(step, access) : nullptr;
            if (tile == nullptr) continue;
            if (!writes) read_now.insert(tile);
            if (writes && tile->was_read && !read_now.contains(tile)) ++tile->writes;
            tile->was_read = !writes;
            uses.push_back({tile, tile->writes});
        }
    }
}

void Painter::note_use(const Use& use, const Slice& slice, size_t line) const {
    Tile& tile = *use.tile;
    while (use.write / tile.writes_per_life > most_slices_ / kSlicesPerLife) {
        tile.writes_per_life *= 2;
        for (size_t i = 1; i < tile.lives.size(); ++i)
            join(tile.lives[i / 2], std::exchange(tile.lives[i], {kNever, 0, 0, 0}));
    }
    const size_t life = use.write / tile.writes_per_life;
    tile.lives.resize(std::max(tile.lives.size(), life + 1), {kNever, 0, 0, 0});
    join(tile.lives[life], {slice.started, slice.end, slice.end - slice.begin, line});
}

void Painter::add(const Slice& slice) {
    if (next_ != nullptr) next_->add(slice);
    if (slice.opcode != isa::Opcode::Data) return;
    const size_t number = line_of({slice.site, slice.mnemonic});
    Line& line = lines_[number];
    line.shown.count += slice.hidden ? 0 : 1;
    line.shown.cycles += slice.end - slice.begin;
    if (!line.cores.contains(slice.core)) line.cores.emplace(slice.core);
    if (drawn_cores_.contains(slice.core)) {
        tracks_.try_emplace({std::string(slice.core), slice.pipe}, most_slices_)
            .first->second.add({slice.begin, slice.end, slice.end - slice.begin, number});
    }
    const auto waiting = untimed_.find({slice.actor, slice.pipe});
    if (waiting == untimed_.end() || waiting->second.empty()) return;
    for (const Use& use : waiting->second.front()) note_use(use, slice, number);
    waiting->second.pop_front();
}

void Painter::add_sample(const Sample& sample) {
    if (next_ != nullptr) next_->add_sample(sample);
}

void Painter::add_critical(const Stretch& stretch) {
    if (next_ != nullptr) next_->add_critical(stretch);
    critical_.add({kNever - stretch.end, kNever - stretch.begin, stretch.end - stretch.begin,
                   line_of({stretch.site, stretch.label})});
}

Picture Painter::picture() const {
    Picture picture;
    std::vector<size_t> numbers(lines_.size());
    for (const auto& [place, index] : line_by_place_) {
        numbers[index] = picture.lines.size();
        picture.lines.emplace_back(lines_[index].shown).cycles /=
            std::max<size_t>(lines_[index].cores.size(), 1);
    }
    std::vector<SliceList::Slice> path(critical_.slices().rbegin(), critical_.slices().rend());
    for (SliceList::Slice& stretch : path)
        stretch = {kNever - stretch.end, kNever - stretch.begin, stretch.busy, stretch.line};
    if (!path.empty()) picture.tracks.push_back({{}, "critical path", flattened(path, numbers)});
    for (const auto& [key, track] : tracks_)
        picture.tracks.push_back(
            {key.first, std::string(isa::name(key.second)), flattened(track.slices(), numbers)});
    for (const auto& [key, tile] : tiles_) {
        const auto& [core, space, begin, end, name] = key;
        picture.tiles.push_back({core, std::string(isa::name(space)), name, begin, end,
                                 target_.capacity[isa::index_of(space)], flattened(tile.lives, numbers)});
    }
    return picture;
}

}  // namespace aicsim::sim
