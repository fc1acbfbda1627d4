#include "sim/ascend_c/fixes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace aicsim::sim {
namespace {

using isa::Pipe;

std::string event_of(const MissingOrder& order) {
    return fmt::format("HardEvent::{}_{}", name(order.from), name(order.to));
}

// The queue whose EnQue and DeQue give this order, if there is one.
std::string_view queue_for(const MissingOrder& order) {
    if (order.from == Pipe::Mte2 && order.to == Pipe::V) return "a VECIN queue";
    if (order.from == Pipe::V && order.to == Pipe::Mte3) return "a VECOUT queue";
    if (order.from == Pipe::Mte2 && order.to == Pipe::Mte3) return "a TQueBind<VECIN, VECOUT>";
    return {};
}

std::string fix_for_race(const MissingOrder& order, int line) {
    if (order.from == order.to)
        return fmt::format("before line {}, add PipeBarrier<PIPE_{}>()", line, name(order.from));
    const std::string flag = fmt::format(
        "before line {0}, add SetFlag<{1}>(id) and WaitFlag<{1}>(id), with an id from FetchEventID", line,
        event_of(order));
    const std::string_view queue = queue_for(order);
    return queue.empty() ? flag
                         : fmt::format("pass the tensor through EnQue and DeQue of {}; or, {}", queue, flag);
}

std::string fix_for(const Finding& finding) {
    const std::optional<MissingOrder>& order = finding.missing_order;
    if (finding.rule == isa::rule::kRace && order)
        return fix_for_race(*order, finding.locations.front().line);
    if (finding.rule == isa::rule::kEventLeak && order) {
        return finding.locations.front().api_call == "EnQue"
                   ? "call DeQue for each EnQue"
                   : fmt::format("add WaitFlag<{}> with the same id before the kernel returns",
                                 event_of(*order));
    }
    if (finding.rule == isa::rule::kUnfinishedStore && order)
        return "call PipeBarrier<PIPE_ALL>() before returning";
    if (finding.rule == isa::rule::kCrossCoreRace)
        return "give each core bytes of its own by GetBlockIdx(), store with SetAtomicAdd, or order the "
               "cores with SyncAll() or with CrossCoreSetFlag and CrossCoreWaitFlag";
    if (finding.rule == isa::rule::kUbMisaligned)
        return "index the tensor by a multiple of 32 bytes; DataCopyPad or Gather moves elements that lie "
               "between";
    if (finding.rule == isa::rule::kStaleCache)
        return "call DataCacheCleanAndInvalid after SetValue and before GetValue, give each core 64-byte "
               "lines of its own, or copy with DataCopyPad";
    if (finding.rule == isa::rule::kEventPoolOverflow)
        return "release or wait for an earlier event; each buffer of a queue holds one of the 8 ids of its "
               "pair of pipes";
    return finding.fix;
}

}  // namespace

void restate_fix_in_ascend_c(Finding& finding) {
    if (std::ranges::any_of(finding.locations, [](const Location& place) { return !place.api_call.empty(); }))
        finding.fix = fix_for(finding);
}

}  // namespace aicsim::sim
