// aicsim instructions
#include <fmt/format.h>

#include "isa/registry.hpp"
#include "tools/aicsim/command.hpp"

namespace aicsim::tools {
namespace {

constexpr const char* kInstructionsExamples = R"(Example:
  aicsim instructions | grep TROW)";

constexpr const char* kPreface = R"(# Instructions

The tile instructions (in capitals) and intrinsics that aicsim runs on each target. `aicsim instructions` prints this
page from the code.

A kernel that reaches any other instruction, or a form of one that aicsim does not model, ends as incomplete.
A type or shape that the target rejects is an `invalid-instruction` finding. Calls that only name or describe a tile,
such as `TASSIGN` and `TRESHAPE`, work on both targets and are not listed.

| Name | a2a3 | a5 |
|---|---|---|
)";

class Instructions : public Command {
public:
    int execute() override {
        using Targets = isa::Lowering::Targets;
        fmt::print("{}", kPreface);
        for (const isa::Lowering& lowering : isa::all_lowerings()) {
            // Such a name is one form of another instruction.
            if (lowering.name.find('.') != std::string_view::npos) continue;
            fmt::print("| `{}` | {} | {} |\n", lowering.name, lowering.targets == Targets::A5 ? "no" : "yes",
                       lowering.targets == Targets::A2A3 ? "no" : "yes");
        }
        return 0;
    }
};

const CommandRegistration kRegistered{{"instructions", "List the instructions that each target supports",
                                       kInstructionsExamples, make_command<Instructions>}};

}  // namespace
}  // namespace aicsim::tools
