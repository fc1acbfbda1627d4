// Lays the schedule out on tracks: one for each pipe of each core, and the chip's own.
#include "traces/trace.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "traces/perfetto/encoder.hpp"

namespace aicsim::traces {
namespace {

using isa::Opcode;

constexpr uint32_t kNumbersPerGroup = 16;
constexpr uint32_t kChip = kNumbersPerGroup;
constexpr Track kFindingsTrack{kChip, kChip + 1};
constexpr Track kCriticalTrack{kChip, kChip + 2};
constexpr Track kChainTrack{kChip, kChip + 3};
constexpr size_t kMostSourceBytes = 120;

std::string_view category_of(Opcode opcode) {
    switch (opcode) {
        case Opcode::SetFlag:
        case Opcode::CrossCoreSet:
        case Opcode::IntraBlockSet:
        case Opcode::ReleaseBuffer:
            return "set";
        case Opcode::WaitFlag:
        case Opcode::CrossCoreWait:
        case Opcode::IntraBlockWait:
        case Opcode::GetBuffer:
        case Opcode::Poll:
            return "wait";
        case Opcode::Barrier:
        case Opcode::BarrierAll:
        case Opcode::DataBarrier:
            return "barrier";
        case Opcode::FlushLine:
        case Opcode::FlushCache:
            return "flush";
        case Opcode::Data:
            break;
    }
    return "work";
}

// Where the slices that may yet be awaited were drawn. A flag is awaited once, and is kept until then; any
// other slice is forgotten in time, so that memory does not grow with the trace.
class Origins {
public:
    void remember(uint64_t id, Opcode opcode, Moment moment) {
        if (young_.size() == kGeneration) old_ = std::exchange(young_, {});
        (opcode == Opcode::SetFlag ? flags_ : young_).emplace(id, moment);
    }

    std::optional<Moment> take(uint64_t id) {
        if (const auto flag = flags_.extract(id)) return flag.mapped();
        for (const Moments* generation : {&young_, &old_}) {
            if (const auto found = generation->find(id); found != generation->end()) return found->second;
        }
        return std::nullopt;
    }

private:
    using Moments = std::unordered_map<uint64_t, Moment>;
    static constexpr size_t kGeneration = 1 << 16;

    Moments flags_, young_, old_;
};

class PerfettoTrace final : public Trace {
public:
    PerfettoTrace(std::unique_ptr<Encoder> encoder, sim::SourceMap& sources, double clock_mhz)
        : encoder_(std::move(encoder)), sources_(sources), clock_mhz_(clock_mhz) {
        encoder_->name_group(kChip, "Chip");
    }

    // Perfetto nests slices that overlap, and binds an arrow to whichever slice began last. So a slice is
    // drawn from where the one before it ends, and at least a nanosecond long; its details have the exact
    // cycles.
    void add(const Slice& slice) override {
        Moment& free_from = lane_of(core_of(slice.core), slice.pipe);
        const Moment begin{free_from.track, std::max(nanoseconds(slice.begin), free_from.nanosecond)};
        Moment last{begin.track, std::max(nanoseconds(slice.end), begin.nanosecond + 1) - 1};
        std::vector<Moment> origins;
        for (const uint64_t id : slice.awaited) {
            if (const auto origin = origins_.take(id)) {
                origins.push_back(*origin);
                last.nanosecond = std::max(last.nanosecond, origin->nanosecond + 1);
            }
        }
        free_from.nanosecond = last.nanosecond + 1;
        end_ = std::max(end_, free_from.nanosecond);

        draw(slice, begin, free_from.nanosecond - begin.nanosecond);
        for (const Moment& origin : origins) encoder_->arrow(++arrows_, origin, last);
        if (slice.raises) origins_.remember(slice.id, slice.opcode, begin);
    }

    void add_sample(const Sample& sample) override {
        const uint32_t group = sample.core.empty() ? kChip : core_of(sample.core).group;
        encoder_->sample(group, sample.counter, nanoseconds(sample.cycle), sample.value);
    }

    // Stretches come last first. Each ends a nanosecond early, or Perfetto would take its end for the next
    // one's.
    void add_critical(const Stretch& stretch) override {
        const uint64_t begin = nanoseconds(stretch.begin);
        const uint64_t end = nanoseconds(stretch.end);
        if (begin >= end) return;
        if (!std::exchange(has_critical_path_, true)) encoder_->name_track(kCriticalTrack, "Critical path");
        const std::array<Detail, 3> details{{{"source", source_of(stretch.site, stretch.label, begin).place},
                                             {"begin_cycle", stretch.begin},
                                             {"end_cycle", stretch.end}}};
        encoder_->slice({kCriticalTrack, begin}, end - begin - 1,
                        {fmt::format("{}: {}", isa::name(stretch.pipe), stretch.label), "critical", details});
    }

    void add_task(const TaskSlice& slice) override {
        const Track track = track_of(slice);
        if (task_tracks_.insert(track.number).second)
            encoder_->name_track(track, slice.core.empty() ? "Critical chain" : "Tasks");
        const std::array<Detail, 5> details{{{"task", slice.number},
                                             {"block", slice.block},
                                             {"source", slice.source},
                                             {"begin_cycle", slice.begin},
                                             {"end_cycle", slice.end}}};
        const uint64_t begin = nanoseconds(slice.begin);
        encoder_->slice({track, begin}, std::max(nanoseconds(slice.end), begin + 2) - begin - 1,
                        {slice.kernel, "task", details});
    }

    void add_dependency(const TaskSlice& from, const TaskSlice& to) override {
        encoder_->arrow(++arrows_, {track_of(from), nanoseconds(from.begin)},
                        {track_of(to), nanoseconds(to.begin)});
    }

    void finish(const sim::KernelResult& result) override {
        if (!result.findings.empty()) encoder_->name_track(kFindingsTrack, "Findings");
        for (const sim::Finding& finding : result.findings) mark(finding);
        encoder_->close();
    }

private:
    struct Core {
        uint32_t group = 0;
        std::map<isa::Pipe, Moment> lanes;
    };
    struct Source {
        std::string place, text;
    };

    [[nodiscard]] uint64_t nanoseconds(uint64_t cycles) const {
        return static_cast<uint64_t>(std::llround(static_cast<double>(cycles) * 1000 / clock_mhz_));
    }

    Core& core_of(std::string_view name) {
        if (const auto known = cores_.find(name); known != cores_.end()) return known->second;
        const auto group = kChip + static_cast<uint32_t>(cores_.size() + 1) * kNumbersPerGroup;
        encoder_->name_group(group, name);
        return cores_.emplace(name, Core{group, {}}).first->second;
    }

    // It lies above the core's pipes.
    Track track_of(const TaskSlice& slice) {
        if (slice.core.empty()) return kChainTrack;
        const uint32_t group = core_of(slice.core).group;
        return {group, group + 1};
    }

    // The pipe's track, and the time up to which it is drawn.
    Moment& lane_of(Core& core, isa::Pipe pipe) {
        const Track track{core.group, core.group + 2 + static_cast<uint32_t>(pipe)};
        const auto [lane, is_new] = core.lanes.try_emplace(pipe, Moment{track, 0});
        if (is_new) encoder_->name_track(track, isa::name(pipe));
        return lane->second;
    }

    const Source& source_of(isa::SiteId site, std::string_view mnemonic, uint64_t nanosecond) {
        const auto [entry, is_new] = sources_by_site_.try_emplace(site);
        if (is_new && site != 0) {
            const sim::Location location = sources_.locate(site, mnemonic);
            const size_t indent = std::min(location.text.find_first_not_of(" \t"), location.text.size());
            entry->second = {fmt::format("{}:{}", location.file, location.line),
                             location.text.substr(indent, kMostSourceBytes)};
            first_seen_.try_emplace(location, nanosecond);
        }
        return entry->second;
    }

    void draw(const Slice& slice, Moment begin, uint64_t length) {
        const Source& source = source_of(slice.site, slice.mnemonic, begin.nanosecond);
        const std::string_view category = category_of(slice.opcode);
        const std::array<Detail, 6> details{{{"source", source.place},
                                             {"code", source.text},
                                             {"begin_cycle", slice.begin},
                                             {"end_cycle", slice.end},
                                             {"cycles", slice.end - slice.begin},
                                             {"stalled_before", slice.stalled}}};
        const std::string name =
            slice.hidden ? fmt::format("{} in {}", category, slice.mnemonic) : std::string(slice.mnemonic);
        encoder_->slice(begin, length, {name, category, details});
    }

    // Where its line first ran, or at the end if it never did.
    void mark(const sim::Finding& finding) {
        uint64_t time = end_;
        std::string place;
        if (!finding.locations.empty()) {
            const sim::Location& primary = finding.locations.front();
            place = fmt::format("{}:{}", primary.file, primary.line);
            const auto seen = first_seen_.find(primary);
            if (seen != first_seen_.end() && finding.rule != isa::rule::kDeadlock) time = seen->second;
        }
        const std::array<Detail, 4> details{
            {{"severity", sim::kSeverityNames.at(isa::index_of(finding.severity))},
             {"message", finding.message},
             {"source", place},
             {"fix", finding.fix}}};
        encoder_->mark({kFindingsTrack, time}, {finding.rule, "finding", details});
    }

    std::unique_ptr<Encoder> encoder_;
    sim::SourceMap& sources_;
    double clock_mhz_;
    std::map<std::string, Core, std::less<>> cores_;
    std::unordered_map<isa::SiteId, Source> sources_by_site_;
    std::map<sim::SourceLine, uint64_t> first_seen_;
    std::set<uint32_t> task_tracks_;
    Origins origins_;
    uint64_t arrows_ = 0;
    uint64_t end_ = 0;
    bool has_critical_path_ = false;
};

}  // namespace

std::unique_ptr<Trace> open_trace(const std::string& path, sim::SourceMap& sources, double clock_mhz) {
    if (!path.ends_with(".json") && !path.ends_with(".pftrace")) {
        throw std::runtime_error(fmt::format("the name of the trace {} must end in .json or .pftrace", path));
    }
    return std::make_unique<PerfettoTrace>(
        path.ends_with(".json") ? make_json_encoder(path) : make_protobuf_encoder(path), sources, clock_mhz);
}

}  // namespace aicsim::traces
