#include "traces/text/pipe_table.hpp"

#include <algorithm>
#include <limits>

namespace aicsim::traces {
namespace {

constexpr size_t kMostListedCores = 3;
constexpr uint64_t kBarCells = 30;

struct Group {
    std::string name;
    std::vector<const models::CoreTime*> cores;
};

struct Row {
    std::string cores;
    isa::Pipe pipe = isa::Pipe::S;
    uint64_t busy = 0, stalled = 0, instructions = 0;
    std::string spread;
};

std::vector<Group> groups_of(const models::Timing& timing) {
    const bool by_kind = timing.cores.size() > kMostListedCores;
    std::vector<Group> groups;
    for (const models::CoreTime& core : timing.cores) {
        const std::string name =
            by_kind ? core.name.substr(0, core.name.find_first_of("0123456789")) : core.name;
        auto group = std::ranges::find(groups, name, &Group::name);
        if (group == groups.end()) group = groups.insert(group, {name, {}});
        group->cores.push_back(&core);
    }
    return groups;
}

Row mean_of(const Group& group, isa::Pipe pipe) {
    Row row{.pipe = pipe};
    uint64_t least = std::numeric_limits<uint64_t>::max();
    uint64_t most = 0;
    for (const models::CoreTime* core : group.cores) {
        const models::PipeTime& time = core->pipes.at(isa::index_of(pipe));
        row.busy += time.busy;
        row.stalled += time.stalled;
        row.instructions += time.instructions;
        least = std::min(least, time.busy);
        most = std::max(most, time.busy);
    }
    const uint64_t cores = group.cores.size();
    row.busy /= cores;
    row.stalled /= cores;
    row.instructions = isa::divide_up(row.instructions, cores);
    if (least != most) row.spread = fmt::format("busy {} to {}", grouped(least), grouped(most));
    return row;
}

std::vector<Row> rows_of(const models::Timing& timing) {
    std::vector<Row> rows;
    for (const Group& group : groups_of(timing)) {
        std::string name = group.cores.size() == 1 ? group.cores[0]->name
                                                   : fmt::format("{} x{}", group.name, group.cores.size());
        for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
            Row row = mean_of(group, static_cast<isa::Pipe>(pipe));
            if (row.busy == 0 && row.stalled == 0 && row.instructions == 0) continue;
            row.cores.swap(name);
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

std::string repeated(std::string_view cell, uint64_t count) {
    std::string text;
    for (uint64_t i = 0; i < count; ++i) text += cell;
    return text;
}

void put_bar(Page& page, const Row& row, uint64_t cycles) {
    const auto cells = [&](uint64_t part) {
        return cycles == 0 ? 0 : std::min(kBarCells, (part * kBarCells + cycles / 2) / cycles);
    };
    const uint64_t busy = cells(row.busy);
    const uint64_t active = std::max(busy, cells(row.busy + row.stalled));
    page.put(Ink::Green, repeated("█", busy)).put(Ink::Yellow, repeated("░", active - busy));
    page.put(Ink::Faint, repeated("·", kBarCells - active));
}

}  // namespace

void put_pipe_table(Page& page, const models::Timing& timing) {
    const std::vector<Row> rows = rows_of(timing);
    if (rows.empty()) return;
    const size_t width = std::max<size_t>(grouped(timing.cycles).size(), 7);
    size_t names = 8;
    for (const Row& row : rows) names = std::max(names, row.cores.size());
    page.separate();
    page.put(Ink::Bold, fmt::format("{:<{}} {:<4}  {:>{}} {:>4}  {:>{}} {:>4}  {:>12}  ", "core", names,
                                    "pipe", "busy", width, "", "stalled", width, "", "instructions"));
    page.put(Ink::Green, "█").put(" busy  ").put(Ink::Yellow, "░").put(" stalled  ");
    page.put(Ink::Faint, "·").put(" idle").end_line();
    for (const Row& row : rows) {
        page.format("{:<{}} {:<4}  {:>{}} {:>4}  {:>{}} {:>4}  {:>12}  ", row.cores, names,
                    isa::name(row.pipe), grouped(row.busy), width, percent(row.busy, timing.cycles),
                    grouped(row.stalled), width, percent(row.stalled, timing.cycles),
                    grouped(row.instructions));
        put_bar(page, row, timing.cycles);
        page.put("  ").put(Ink::Faint, row.spread).end_line();
    }
    if (timing.cores.size() > kMostListedCores) {
        page.put(Ink::Faint, "Each row is the mean of its cores; --json lists every core.").end_line();
    }
}

}  // namespace aicsim::traces
