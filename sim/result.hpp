// The one record from which every report is rendered. It holds no wall time, temporary path or host address.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "isa/rule.hpp"
#include "models/timing/timing.hpp"
#include "sim/explanation.hpp"
#include "sim/picture.hpp"

namespace aicsim::sim {

using isa::Severity;
using models::StopCause;

struct SourceLine {
    std::string file;
    int line = 0;
    auto operator<=>(const SourceLine&) const = default;
};

// An order for sets of lines that is quick, since it seldom comes to the long names of files.
struct LineFirst {
    bool operator()(const SourceLine& a, const SourceLine& b) const {
        return a.line != b.line ? a.line < b.line : a.file < b.file;
    }
};

struct Caller : SourceLine {
    std::string text;  // the source line
    int column = 0;    // where its statement begins
};

struct Location : SourceLine {
    std::string label;
    std::string text;  // the source line
    int column = 0;    // in bytes from 1, where the call begins; 0 if unknown
    int length = 0;
    std::vector<Caller> callers;      // innermost first
    std::vector<SourceLine> library;  // where the call went inside pto-isa or Ascend C, outermost first
    std::vector<Caller> origins;      // of generated code: the .pto operation, and then the Python line
    std::string api_call;             // the function of Ascend C that the line calls
};

// Names with their values, each as `--arg` takes it.
using Arguments = std::vector<std::pair<std::string, std::string>>;

// Ordering that is missing within one core, for the search for a fix.
struct MissingOrder {
    isa::Pipe from, to;
    int id = 0;  // of a flag that is set but never waited for
    bool operator==(const MissingOrder&) const = default;
};

// Text to add to a source file.
struct Insertion : SourceLine {
    int column = 1;  // in bytes from 1
    std::string text;
    bool operator==(const Insertion&) const = default;
};

// A task as its user knows it.
struct TaskLabel {
    uint64_t number = 0;  // in order of submission on its rank, from 0
    std::string kernel;
    int rank = 0;
};

// An element's value, as text that keeps all its digits.
struct Figure {
    std::string text;
    [[nodiscard]] bool empty() const { return text.empty(); }
};

// What a run shows in which the two accesses of a race go the other way round.
struct RaceWitness {
    bool was_reordered = false;  // some schedule has let one pass the other
    bool changes_output = false;
    std::string buffer;
    std::optional<int64_t> index;  // of the first element that changes
    uint64_t elements = 0;         // of that buffer, that change
    Figure intended, got;
    std::string failure;  // why that run did not end, if the usual one does
    std::string command;
};

struct Finding {
    std::string rule;
    Severity severity = Severity::Error;
    std::string message;
    std::vector<Location> locations;  // the primary one first
    std::vector<std::string> notes;
    std::string fix;
    Arguments args;
    int blocks = 0;  // of the launch that shows it, for a finding of `check`
    uint64_t count = 1;
    // It turns on GM addresses or values, so invented inputs may be to blame.
    bool depends_on_data = false;
    std::optional<MissingOrder> missing_order;
    std::string flag;              // that it is about, such as "EVENT_ID0 from MTE2 to V"
    std::vector<isa::Pipe> pipes;  // of a race, the one meant to go first and the other; of a flag, its two
    std::string relied_on;         // for a warning, the habit of working kernels that it points out
    std::vector<std::string> doubtful_args;  // the invented inputs on which it turns
    int cause = 0;  // above zero, findings of a kernel that one change cures share it; the root comes first
    std::vector<Insertion> edits;         // a verified fix
    std::string proposal;                 // what `edits` do, for as long as they are not verified
    std::optional<int64_t> cycles_saved;  // by following a note's advice
    std::string command;                  // an `aicsim run` that shows it, for a finding of `check`
    std::optional<RaceWitness> witness;
    // From the end of a race's first access to the start of the second. They meet unless it is above zero.
    std::optional<int64_t> margin_cycles;
    bool in_baseline = false;
    std::optional<TaskLabel> task;  // where a run has several
    // While the run lasts. The earlier one is of a race.
    std::optional<models::TaskId> task_id, earlier_task_id;

    [[nodiscard]] const isa::RuleTraits& traits() const { return isa::traits_of(rule); }
};

// The most ids of one pipe pair that were raised at once.
struct EventUse {
    isa::Pipe from, to;
    int peak = 0;
};

// With fewer of its sites reached, in per cent, little is known of a kernel.
inline constexpr int kDefaultMinCoverage = 50;

struct Coverage {
    std::vector<SourceLine> reached, unreached;  // both sorted

    // Of another launch of the same kernel.
    void add(const Coverage& other) {
        std::vector<SourceLine> both;
        std::ranges::set_union(reached, other.reached, std::back_inserter(both));
        reached = std::move(both);
        std::erase_if(unreached,
                      [&](const SourceLine& line) { return std::ranges::binary_search(reached, line); });
    }

    [[nodiscard]] size_t sites() const { return reached.size() + unreached.size(); }
    [[nodiscard]] bool is_below(int percent) const { return 100 * reached.size() < percent * sites(); }
};

// What the launches of `check` amount to.
struct Explored {
    // Those that were the first to reach a site, take a branch or try a block count. How many more it takes
    // to find them depends on the compiler.
    int launches = 0;
    std::vector<int> blocks;               // sorted
    int branches = 0, branches_taken = 0;  // outcomes: two for each `if`, loop and `switch` that ran
    int unfinished = 0;                    // of `launches`
    std::vector<SourceLine> one_way;       // the branches with an outcome that no launch took
};

enum class Verdict { Clean, Faulty, Incomplete };

inline constexpr std::array<std::string_view, 3> kVerdictNames{"clean", "faulty", "incomplete"};
inline constexpr std::array<std::string_view, 3> kSeverityNames{"error", "warning", "note"};

// Why a kernel could not be judged.
struct Obstacle {
    std::string reason;  // one line
    std::string detail;  // such as the compiler's output
    std::optional<Location> location;
    bool in_baseline = false;
    StopCause cause = StopCause::Other;
    std::optional<TaskLabel> task;
};

// Where a whole program's time goes. Cycles are zero if it was not timed to its end.
struct ProgramSummary {
    struct KernelTime {
        std::string kernel;
        uint64_t tasks = 0, blocks = 0;
        uint64_t core_cycles = 0;      // summed over the cores that ran it
        uint64_t critical_cycles = 0;  // on the critical chain
    };
    struct Link {
        TaskLabel task;
        uint64_t begin = 0, end = 0;    // from the end of the link before
        bool waited_for_cores = false;  // that the link before held, and not for its results
    };
    struct Cores {
        std::string core;  // AIC or AIV
        int available = 0, used = 0;
        uint64_t busy_cycles = 0, idle_cycles = 0;
    };
    struct Unjudged {
        std::string kernel, reason;
        uint64_t tasks = 0;
    };

    std::string runtime;
    uint64_t tasks = 0;               // that run a kernel
    uint64_t passed_over = 0;         // of those, by their predicates
    std::vector<KernelTime> kernels;  // longest first
    std::vector<Link> critical_chain;
    std::vector<Cores> cores;
    std::vector<Unjudged> stepped_over;
};

// How a kernel in Ascend C was built, and for an operator what it was run on.
struct AscendCBuild {
    struct Case {
        Arguments choice;  // of types, shapes and attributes
        uint64_t tiling_key = 0;
        std::string tiling;  // where the struct came from
    };

    bool auto_sync = true;
    std::string auto_sync_reason;
    std::vector<Case> cases;
};

struct KernelResult {
    std::string file, entry;
    std::string arch, arch_reason, chip;
    std::string core;  // vector, cube or mixed
    int blocks = 1;
    int ranks = 0;  // if any were asked for
    Arguments args;
    std::optional<Obstacle> obstacle;
    uint64_t instructions = 0;
    Coverage coverage;
    std::optional<Explored> explored;
    // False in reports of old, in which one finding stands for all the callers and flags of its lines.
    bool tells_callers_apart = true;
    std::vector<Finding> findings;
    std::vector<Finding> silenced;  // by a comment in the source
    std::vector<EventUse> events;
    std::optional<models::Timing> timing;
    std::optional<Explanation> explanation;
    std::optional<ProgramSummary> program;
    std::optional<Picture> picture;
    std::optional<AscendCBuild> ascend_c;
    bool prints = false;      // a TPRINT has run; kept only while the run lasts
    std::string schedule;     // as --schedule names it
    Arguments variant;        // of a sweep
    bool is_fastest = false;  // of its clean variants

    [[nodiscard]] bool stopped_for(StopCause cause) const { return obstacle && obstacle->cause == cause; }
    [[nodiscard]] Verdict verdict() const {
        for (const Finding& finding : findings) {
            if (finding.severity == Severity::Error) return Verdict::Faulty;
        }
        return obstacle ? Verdict::Incomplete : Verdict::Clean;
    }
};

// As in --shard I/N.
struct Shard {
    int index = 1, count = 1;
};

struct Report {
    std::vector<KernelResult> kernels;
    std::optional<Shard> shard;
};

}  // namespace aicsim::sim
