// What the user asks for, from the command line or a launch file. What is left empty is inferred.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/inspection.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

inline constexpr int kMostBlocks = 65535;
inline constexpr int kMostRanks = 64;
inline constexpr int kDefaultBudget = 200;
inline constexpr int kLargestBudget = 100'000;

struct Limits {
    std::optional<double> timeout;
    uint64_t mebibytes = 4096;
    std::optional<uint64_t> instructions;  // of one launch
    double usual_seconds = 60;

    // Compiling does not count.
    [[nodiscard]] double seconds() const { return timeout.value_or(usual_seconds); }
};

// The values that an input can take in real use.
struct Range {
    int64_t min = 0, max = 0;
    int64_t step = 1;  // from `min`
    // The ends for a float, and whether they would do for an integer.
    double low = 0, high = 0;
    bool is_whole = true;
};

// For which findings `check` looks for a fix.
enum class Repairs { None, Errors, WarningsToo };

// The inputs of one launch: one that showed a finding, or that was recorded.
struct Witness {
    std::string entry;
    Arguments args;
    int blocks = 1;
};

struct OperatorCase;

// A setting that can change a result also belongs in run_command, which keys the cache of results.
struct Settings {
    std::string file;
    std::string partner;  // the other half of a mixed kernel
    // Files that only include this one's entries. Their host wrappers say how those are launched.
    std::vector<std::string> includers;
    std::optional<isa::Arch> arch;
    std::string arch_reason;
    bool is_arch_assumed = false;      // nothing says which target it is for
    bool is_for_other_target = false;  // than the assumed one, since only that has its entry
    std::string chip;
    std::string entry;
    std::optional<isa::LaunchKind> core;
    std::optional<int> blocks;
    std::optional<int> ranks;
    bool may_await_other_kernels = false;  // which raise its signals, or have done so before
    std::vector<int> other_blocks;         // that `check` tries as well
    Arguments args;
    std::vector<std::pair<std::string, Range>> ranges;  // by the names that `args` takes
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    std::string pto_isa;
    std::string ascend_c;
    std::optional<bool> auto_sync;
    std::string auto_sync_reason;
    // Of an operator in Ascend C: one choice of types and shapes, with what its host code makes of that.
    std::shared_ptr<const OperatorCase> operator_case;
    std::string simpler, simpler_runtime;  // of a program; see CompileRequest
    bool launches_plain_functions = false;
    Limits limits;
    bool compute_values = true;
    bool advise = false;
    Witnesses race_witnesses = Witnesses::Usual;
    bool is_for_debugger = false;
    Inspection inspection;  // of the launch that is reported
    std::optional<int> budget;
    std::string launch_file;  // if one was named
    // What the user typed, to which a launch file has added the rest. Null if that is all.
    std::shared_ptr<const Settings> command_line;
    std::optional<int> min_coverage;
    Repairs repairs = Repairs::Errors;
    // Launches that `check` makes too, to see whether a fix has cured what they showed.
    std::vector<Witness> witnesses;
    std::vector<Witness> recorded;  // the launches that real hosts make
    std::string refusal;            // why its build cannot be modelled, unless a target is given

    [[nodiscard]] int launches() const { return budget.value_or(kDefaultBudget); }
    [[nodiscard]] Witnesses wanted_witnesses() const {
        return compute_values ? race_witnesses : Witnesses::None;
    }
};

// Both throw std::runtime_error that lists the choices.
isa::Arch parse_arch(std::string_view text);
isa::LaunchKind parse_core(std::string_view text);

// Fills in the target, and the partner of an X_aic or X_aiv file, from where the file lies.
Settings with_defaults(Settings settings);

// A result that says which kernel it is about, and nothing else yet.
KernelResult blank_result(const Settings& settings);

}  // namespace aicsim::sim
