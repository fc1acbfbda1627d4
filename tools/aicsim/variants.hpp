// The launches that `aicsim sweep --vary` asks for.
#pragma once

#include "sim/launch/settings.hpp"
#include "sim/text/words.hpp"

namespace aicsim::tools {

struct Axis {
    enum class Kind { Undecided, Blocks, Chip, Macro, Argument };

    // NAME=A,B,... Throws std::runtime_error with the cause.
    static Axis parse(const std::string& text);

    std::string name;
    sim::Words values;
    Kind kind = Kind::Undecided;
};

struct Variant {
    sim::Arguments values;
    sim::Settings settings;  // as if from the command line
};

// Every combination, with the last axis changing fastest. It compiles the kernel to tell its parameters from
// macros. Throws std::runtime_error for a name that is neither, and for too many combinations.
std::vector<Variant> variants_of(const sim::Settings& settings, std::vector<Axis> axes);

}  // namespace aicsim::tools
