#include "tools/aicsim/variants.hpp"

#include <fmt/format.h>

#include "sim/compile/source_tree.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/kernel.hpp"
#include "sim/launch/worker.hpp"
#include "tools/aicsim/shared_options.hpp"
#include "tools/aicsim/single_run.hpp"

namespace aicsim::tools {
namespace {

constexpr size_t kMostVariants = 10'000;

void apply(const Axis& axis, const std::string& value, sim::Settings& settings) {
    if (axis.kind == Axis::Kind::Blocks) settings.blocks = parse_integer(value, 1, sim::kMostBlocks);
    if (axis.kind == Axis::Kind::Chip) settings.chip = value;
    if (axis.kind == Axis::Kind::Macro) settings.defines.push_back(axis.name + '=' + value);
    if (axis.kind == Axis::Kind::Argument) settings.args.emplace_back(axis.name, value);
}

// How the kernel's files use a name.
struct MacroUse {
    bool is_mentioned = false, is_tested = false, is_defined = false;

    MacroUse(const sim::SourceTree& tree, const std::string& name) {
        for (const sim::SourceFile& file : tree.files) {
            for (size_t at = 0; at < file.tokens.size(); ++at) {
                if (file.tokens[at] != name) continue;
                is_mentioned = true;
                const bool defines = file.tokens[at - 1] == "define";
                is_defined |= defines;
                is_tested |= sim::is_one_of(file.tokens[at - 1].text, {"ifdef", "ifndef", "defined"}) ||
                             file.tokens[at - 2] == "defined";
            }
        }
    }
};

// A digit for each axis: 1 if the kernel has such a parameter. Empty if it does not compile like this.
std::string parameters_among(const sim::Settings& settings, const std::vector<Axis>& axes) {
    const auto job = [&] {
        const sim::KernelFile file = sim::KernelFile::compile(settings);
        const sim::Kernel kernel(file, file.entries().front());
        std::string digits;
        for (const Axis& axis : axes)
            digits += sim::applicable_name(kernel.signature, axis.name + '?') ? '1' : '0';
        return digits;
    };
    return sim::Worker(job, settings.limits).finish_with_text();
}

void decide_kinds(const sim::Settings& given, std::vector<Axis>& axes) {
    sim::Settings settings = resolved_for_run(given);
    const sim::SourceTree tree =
        sim::read_source_tree(sim::request_for(settings, settings.file), sim::Pass::Either);
    for (const Axis& axis : axes) {
        if (axis.kind == Axis::Kind::Macro) apply(axis, axis.values.front(), settings);
    }
    const std::string parameters = parameters_among(settings, axes);
    for (size_t i = 0; i < axes.size(); ++i) {
        Axis& axis = axes[i];
        const MacroUse use(tree, axis.name);
        // A kernel that needs a macro to compile has no parameters to ask about yet.
        const bool is_parameter =
            parameters.empty() ? std::ranges::any_of(axis.name, ::islower) : parameters[i] == '1';
        if (axis.kind == Axis::Kind::Undecided)
            axis.kind = is_parameter ? Axis::Kind::Argument : Axis::Kind::Macro;
        if (axis.kind != Axis::Kind::Macro) continue;
        if (!use.is_mentioned)
            throw std::runtime_error(
                fmt::format("--vary: {} has neither a parameter nor a macro `{}`", settings.file, axis.name));
        if (use.is_defined && !use.is_tested)
            fmt::print(stderr,
                       "aicsim: warning: the kernel defines `{0}` itself; put that under #ifndef {0}\n",
                       axis.name);
    }
}

}  // namespace

Axis Axis::parse(const std::string& text) {
    const auto [name, list] = parse_assignment(text);
    Axis axis{name, sim::split(list, ", ")};
    if (axis.values.empty()) throw std::runtime_error(fmt::format("`{}` has no values", name));
    if (name == "blocks") axis.kind = Kind::Blocks;
    if (name == "chip") axis.kind = Kind::Chip;
    if (name.starts_with("-D")) axis = {name.substr(2), axis.values, Kind::Macro};
    return axis;
}

std::vector<Variant> variants_of(const sim::Settings& settings, std::vector<Axis> axes) {
    size_t count = 1;
    for (const Axis& axis : axes) {
        if (std::ranges::count(axes, axis.name, &Axis::name) > 1)
            throw std::runtime_error(fmt::format("--vary: `{}` is given twice", axis.name));
        count *= axis.values.size();
        if (count > kMostVariants)
            throw std::runtime_error(fmt::format("--vary: over {} combinations", kMostVariants));
    }
    decide_kinds(settings, axes);
    std::vector<Variant> variants{{{}, settings}};
    for (const Axis& axis : axes) {
        for (const Variant& earlier : std::exchange(variants, {})) {
            for (const std::string& value : axis.values) {
                Variant& variant = variants.emplace_back(earlier);
                variant.values.emplace_back(axis.name, value);
                apply(axis, value, variant.settings);
            }
        }
    }
    return variants;
}

}  // namespace aicsim::tools
