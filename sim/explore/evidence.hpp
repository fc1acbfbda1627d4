// Whether a finding is the kernel's fault, or that of an input which was only invented.
#pragma once

#include "sim/explore/trials.hpp"

namespace aicsim::sim {

// The worst finding of the trial with the same rule and lines, whoever calls them. Null if there is none.
const Finding* sighting(const Trial& trial, const Finding& finding);

// A fault of flags or of on-chip order, in a launch whose tiles and event ids all stayed where they belong.
bool is_ordering_fault(const Finding& finding, const Trial& trial);

struct Doubt {
    enum class Kind {
        Escapable,         // other values run the same lines without it
        NothingToDo,       // an invented table leaves every block idle
        BlocksAlike,       // every block does the same, so the kernel may be meant for one
        MayBeForOneBlock,  // likewise, although the second starts elsewhere
        Implausible,       // the inputs may well be impossible
    };

    Kind kind;
    const Trial* escape = nullptr;  // as near the witness as can be
    bool is_artefact = false;       // it says nothing about the kernel, and is dropped
};

// Empty if the error stands. It may add a few trials near the witness.
std::optional<Doubt> doubt_about(Trials& trials, const Finding& error, const Trial& witness);

// Makes it a warning that says why, and which argument to give or declare to have it judged for certain.
void blame_on_invention(Finding& finding, const Trials& trials, const Trial& witness, const Doubt& doubt);

// For the first launch of the space, as `run` made it: the errors that are in doubt become warnings.
void weigh_findings(const Kernel& kernel, const Space& space, KernelResult& result);

}  // namespace aicsim::sim
