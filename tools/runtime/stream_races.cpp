#include "tools/runtime/stream_races.hpp"

#include <fmt/format.h>

#include <ranges>

#include "sim/checkers/citations.hpp"

namespace aicsim::runtime {
namespace {

using Kind = isa::Access::Kind;
using Conflict = Footprint::Conflict;

// A loop of launches then takes no more memory than one trip.
constexpr size_t kLongestLoop = 16;
constexpr uint64_t kLargestSignal = 64;

bool is_atomic_or_poll(const Footprint::Part& part) {
    return part.kind == Kind::Atomic || part.kind == Kind::Poll;
}

bool is_race(const Conflict& conflict) {
    return conflict.earlier->kind != Kind::Poll &&
           !(is_atomic_or_poll(*conflict.earlier) && is_atomic_or_poll(*conflict.later));
}

// A loop of loads ends at its first look if the other kernel has run already.
bool may_be_look(const Conflict& conflict) {
    return !conflict.later->writes() &&
           std::max(conflict.later->region.bytes(), conflict.earlier->region.bytes()) <= kLargestSignal;
}

std::string title_of(const Operation& operation, const Footprint::Part& part) {
    std::string title = fmt::format("`{}`", operation.name);
    if (operation.launch)
        title = fmt::format("{} in {}", sim::Citations::instruction(part.instruction), title);
    if (operation.stream == Operation::kHost) return title;
    if (operation.stream == Operation::kDefaultStream) return title + " on the default stream";
    return fmt::format("{} on stream {}", title, operation.stream);
}

}  // namespace

std::vector<StreamRaces::Race> StreamRaces::find(Operation& later) const {
    std::vector<Race> races;
    for (const auto& [stream, operations] : by_stream_) {
        for (const OperationPtr& earlier : std::views::reverse(operations)) {
            if (earlier->is_known_to(later.known)) break;
            const std::vector<Conflict> conflicts = later.footprint.conflicts_with(earlier->footprint);
            if (std::ranges::any_of(conflicts,
                                    [](const Conflict& one) { return one.later->kind == Kind::Poll; })) {
                learn(later.known, earlier->known);
                break;
            }
            const bool may_poll =
                later.launch && later.launch->may_poll() && std::ranges::any_of(conflicts, may_be_look);
            for (const Conflict& conflict : conflicts | std::views::filter(is_race)) {
                sim::Finding& finding = races.emplace_back(describe(*earlier, later, conflict)).finding;
                if (may_poll || later.frees) finding.severity = sim::Severity::Warning;
                if (may_poll)
                    finding.notes.emplace_back("this is safe if the kernel polls for what the other writes");
            }
        }
    }
    return races;
}

StreamRaces::Race StreamRaces::describe(const Operation& earlier, const Operation& later,
                                        const Conflict& conflict) const {
    const models::Buffer* buffer = gm_.owner(*conflict.later->region.common_byte(conflict.earlier->region));
    sim::Finding finding{.rule = std::string(isa::rule::kTaskRace), .depends_on_data = true};
    finding.message =
        fmt::format("{} may {} {} before {} has {} it", title_of(later, *conflict.later),
                    later.frees                ? "free"
                    : conflict.later->writes() ? "overwrite"
                                               : "read",
                    buffer != nullptr ? fmt::format("`{}`", buffer->name) : "the host's memory",
                    title_of(earlier, *conflict.earlier), conflict.earlier->writes() ? "written" : "read");
    const std::array sides{std::pair(&later, conflict.later), std::pair(&earlier, conflict.earlier)};
    for (const auto& [operation, part] : sides) {
        if (!operation->launch) continue;
        const sim::Citations cite(*operation->launch->kernel().sources, gm_);
        finding.locations.push_back(
            cite.at(part->instruction, cite.access(part->pipe, part->writes(), part->region)));
    }
    for (const auto& [operation, part] : sides) {
        const auto line = operation->launch ? operation->launch->submission() : std::nullopt;
        if (line && std::ranges::count(finding.locations, *line) == 0) finding.locations.push_back(*line);
    }
    if (later.stream == Operation::kHost) {
        finding.notes.push_back(fmt::format("`{}` acts at once, and waits for no stream", later.name));
        finding.fix = "call aclrtSynchronizeStream before it";
    } else {
        finding.notes.emplace_back("no event or synchronisation orders the two streams");
        finding.fix =
            "record an event after the first and let the other stream wait for it, or use one stream";
    }
    const Operation& cited = later.launch ? later : earlier;
    if (cited.launch) finding.task = {cited.serial, cited.name};
    return {std::move(finding), cited.launch.get()};
}

void StreamRaces::remember(const OperationPtr& operation) {
    if (operation->footprint.parts().empty() || operation->stream == Operation::kHost) return;
    std::deque<OperationPtr>& operations = by_stream_[operation->stream];
    const auto recent = operations.end() - static_cast<ptrdiff_t>(std::min(operations.size(), kLongestLoop));
    operations.erase(std::remove_if(recent, operations.end(),
                                    [&](const OperationPtr& earlier) {
                                        return earlier->footprint.parts() == operation->footprint.parts();
                                    }),
                     operations.end());
    operations.push_back(operation);
}

void StreamRaces::forget(const Knowledge& of_host) {
    for (auto& [stream, operations] : by_stream_) {
        while (!operations.empty() && operations.front()->is_known_to(of_host)) operations.pop_front();
    }
}

}  // namespace aicsim::runtime
