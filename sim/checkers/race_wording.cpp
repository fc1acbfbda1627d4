#include "sim/checkers/race_wording.hpp"

#include <fmt/format.h>

namespace aicsim::sim {
namespace {

using isa::Pipe;

bool is_scratch(const Touch& touch) {
    return touch.access.role == isa::Access::Role::HiddenScratch;
}

std::string headline(const Race& race, const Citations& cite) {
    const Touch& named = is_scratch(race.second) || race.second.access.operand < 0 ? race.first : race.second;
    const std::string operand =
        cite.operand(named.access.instruction, named.access.operand, named.cell.region);
    const bool overwrites = race.second.cell.written;
    const std::string_view unfinished = !race.first.cell.written ? "has read it"
                                        : overwrites             ? "has finished writing it"
                                                                 : "has written it";
    const bool one_core = race.first.access.actor == race.second.access.actor;
    const auto actor = [&](const Touch& touch, std::string_view core) {
        const std::string instruction = Citations::instruction(touch.access.instruction);
        return one_core ? instruction
                        : fmt::format("{} {} {}", instruction, race.is_between_tasks ? "in" : "on", core);
    };
    return fmt::format("{} may {} {} before {} {}", actor(race.second, race.second_core),
                       overwrites ? "overwrite" : "read", operand, actor(race.first, race.first_core),
                       unfinished);
}

Location locate(const Touch& touch, const Citations& cite) {
    std::string label = cite.access(touch.access.pipe, touch.cell.written, touch.cell.region);
    if (is_scratch(touch)) label += " as hidden scratch";
    if (touch.access.role == isa::Access::Role::Temporary && touch.cell.written) label += " as its temporary";
    if (touch.access.role == isa::Access::Role::Padding) label += " to pad rows to 32 bytes";
    return cite.at(touch.access.instruction, std::move(label));
}

std::string cause(const Race& race) {
    const std::string_view from = name(race.first.access.pipe);
    const std::string_view to = name(race.second.access.pipe);
    switch (race.hazard) {
        case Hazard::ScalarWriteThenVectorRead:
            return "program order does not make a scalar write visible to V; only a flag does";
        case Hazard::ScalarWriteThenOther:
            return fmt::format(
                "the manual asks for a flag from S to {}, though kernels that work rely on program order",
                to);
        case Hazard::LongVectorChain:
            return "V does not finish one instruction before it starts the next, though kernels that work "
                   "rely on it for operands this long";
        case Hazard::DistantVectorChain:
            return "V does not finish one instruction before it starts the next, though kernels that work "
                   "rely on it with this much other work between the two";
        case Hazard::OnChipOverwrite:
            return fmt::format(
                "the manual asks for a barrier between overlapping transfers of {}, though kernels that work "
                "leave it out after one that does not touch GM",
                from);
        case Hazard::AccumulatorRestart:
            return "M orders matmuls that accumulate, but promises nothing for one that starts afresh";
        default:
            if (from != to) return fmt::format("nothing orders {} before {}", from, to);
            return fmt::format("{} does not finish one instruction before it starts the next", from);
    }
}

// In few words, for the line into which a report folds such warnings.
std::string habit(Hazard hazard) {
    switch (hazard) {
        case Hazard::ScalarWriteThenOther:
            return "a pipe follows a scalar write with no flag";
        case Hazard::LongVectorChain:
            return "V follows V on long operands with no barrier";
        case Hazard::DistantVectorChain:
            return "V follows V after much other work, with no barrier";
        case Hazard::AccumulatorRestart:
            return "a matmul restarts an accumulator with no barrier";
        case Hazard::ScalingThenUse:
            return "FIX uses a Scaling tile straight after filling it";
        case Hazard::OnChipOverwrite:
            return "a pipe overwrites its own on-chip transfer with no barrier";
        default:
            return {};
    }
}

std::string place_between(const Location& first, const Location& second) {
    if (first.file != second.file) return fmt::format("before line {}", second.line);
    if (first.line < second.line) return fmt::format("between lines {} and {}", first.line, second.line);
    return fmt::format("after line {} and before line {} runs next", first.line, second.line);
}

// No line of the user's lies between two steps of one call.
bool are_steps_of_one_call(const Race& race, const Location& first, const Location& second) {
    const bool has_other_steps = race.first.access.instruction.site != race.second.access.instruction.site;
    return has_other_steps && !first.library.empty() && !second.library.empty() &&
           std::tie(first.file, first.line) == std::tie(second.file, second.line);
}

void describe_within_core(const Race& race, Finding& finding) {
    const Pipe from = race.first.access.pipe;
    const Pipe to = race.second.access.pipe;
    const std::string place = place_between(finding.locations[1], finding.locations[0]);
    finding.notes.push_back(fmt::format("{}; first on {}", cause(race), race.second_core));
    if (are_steps_of_one_call(race, finding.locations[1], finding.locations[0])) {
        finding.notes.emplace_back(
            "unless the two come from different turns of a loop, the fault is the library's and must be "
            "fixed "
            "there");
    }
    if (is_scratch(race.first) || is_scratch(race.second)) {
        finding.fix =
            "move the tile below the 8 KiB at the top of UB that the library uses as scratch, or pass a tmp "
            "tile";
    } else if (from == Pipe::Dma) {
        finding.fix = fmt::format("{}, call Wait on the transfer's event", place);
    } else if (to == Pipe::Dma) {
        finding.fix = fmt::format("{}, set and wait for a flag from {} to S", place, name(from));
        finding.missing_order = {from, Pipe::S};
    } else {
        finding.fix = from == to ? fmt::format("{}, add pipe_barrier(PIPE_{})", place, name(from))
                                 : fmt::format("{}, set and wait for a flag from {} to {}", place, name(from),
                                               name(to));
        finding.missing_order = {from, to};
    }
}

std::string_view remedy_between_cores(const Race& race) {
    if (!race.first.cell.written || !race.second.cell.written) {
        return "signal from the pipe that goes first with ffts_cross_core_sync, and wait on the other core "
               "with wait_flag_dev; or put a SYNCALL between them";
    }
    if (race.first.access.instruction.site == race.second.access.instruction.site &&
        race.first.cell.region == race.second.cell.region) {
        return "both cores run this line on the same bytes: give each its own by get_block_idx() and "
               "get_subblockid(), let only one run it, or store atomically";
    }
    return "give each core bytes of its own, store atomically, or order the cores with a cross-core flag";
}

void describe_between_cores(const Race& race, Finding& finding) {
    finding.locations[0].label = fmt::format("{}: {}", race.second_core, finding.locations[0].label);
    finding.locations[1].label = fmt::format("{}: {}", race.first_core, finding.locations[1].label);
    if (race.is_between_tasks) return;
    finding.notes.push_back(fmt::format("nothing orders {} of {} against {} of {}",
                                        name(race.first.access.pipe), race.first_core,
                                        name(race.second.access.pipe), race.second_core));
    finding.fix = remedy_between_cores(race);
}

}  // namespace

void describe(const Race& race, const Citations& cite, Finding& finding) {
    finding.severity = severity_of(race.hazard);
    finding.message = headline(race, cite);
    finding.locations = {locate(race.second, cite), locate(race.first, cite)};
    finding.pipes = {race.first.access.pipe, race.second.access.pipe};
    finding.relied_on = habit(race.hazard);
    finding.depends_on_data = race.first.cell.region.space() == isa::Space::Gm;
    if (race.first.access.actor == race.second.access.actor) {
        describe_within_core(race, finding);
    } else {
        describe_between_cores(race, finding);
    }
    if (race.hazard == Hazard::TwinPush) describe_as_twin_push(finding);
}

void describe_as_twin_push(Finding& finding) {
    finding.severity = Severity::Warning;
    finding.relied_on = "both vector cores push the whole of one slot";
    finding.notes.emplace_back(
        "without a split both vector cores write the whole slot, which is safe only if they push the same "
        "values");
    finding.fix = "give the second vector core's tile an empty valid shape, or split the push";
}

}  // namespace aicsim::sim
