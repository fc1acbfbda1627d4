// aicsim manual: the manual page, from the definitions of the commands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text/words.hpp"
#include "tools/aicsim/outline.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kManualExamples = R"(Example:
  aicsim manual | man -l -)";

constexpr const char* kOpening = R"(.TH AICSIM 1 "" "aicsim {}" "User Commands"
.SH NAME
aicsim \- simulator and checker of PTO\-ISA kernels for the Ascend AICore
.SH SYNOPSIS
.B aicsim
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
{}
.PP
A kernel is compiled to native code and runs with your rights.
There is no sandbox.
.SH COMMANDS
)";

constexpr const char* kClosing = R"(.SH ENVIRONMENT
.TP
.B AICSIM_CACHE
The cache's folder. Default: aicsim under XDG_CACHE_HOME or ~/.cache
.TP
.B AICSIM_CACHE_LIMIT
The cache's size in MiB
.TP
.B AICSIM_OPTIONS
Options for a program that aicsim c++ has built
.TP
.B CXX
The compiler of kernels. Default: clang++, then g++
.TP
.B NO_COLOR
Turns colour off
.SH EXIT STATUS
{}
.SH SEE ALSO
The full manual, which is installed in share/doc/aicsim.
)";

std::string for_roff(std::string text) {
    sim::replace_all(text, "\\", "\\e");
    sim::replace_all(text, "-", "\\-");
    sim::replace_all(text, "'", "\\(aq");
    sim::replace_all(text, "`", "\\(ga");
    sim::replace_all(text, "\n.", "\n\\&.");
    return "\\&" + text;
}

std::string heading_of(const OptionOutline& option) {
    if (option.is_positional()) {
        const bool repeats = option.count == Options::Count::AtLeastOne;
        const std::string& name = option.placeholder.empty() ? option.names.front() : option.placeholder;
        return fmt::format("\\fI{}\\fR{}", for_roff(name), repeats ? "..." : "");
    }
    return fmt::format("\\fB{}\\fR \\fI{}\\fR", for_roff(fmt::to_string(fmt::join(option.names, ", "))),
                       for_roff(option.placeholder));
}

class Manual : public Command {
public:
    int execute() override {
        fmt::print(fmt::runtime(kOpening), AICSIM_VERSION, for_roff(kAbout));
        for (const CommandOutline& command : outline_commands()) {
            fmt::print(".SS aicsim {}\n{}.\n", command.info.name, for_roff(command.info.summary));
            for (const OptionOutline& option : command.options)
                fmt::print(".TP\n{}\n{}\n", heading_of(option), for_roff(option.help));
            fmt::print(".PP\n.nf\n{}\n.fi\n", for_roff(command.info.examples));
        }
        fmt::print(fmt::runtime(kClosing), kExitStatuses);
        return 0;
    }
};

const CommandRegistration kRegistered{
    {"manual", "Print the manual page", kManualExamples, make_command<Manual>}};

}  // namespace
}  // namespace aicsim::tools
