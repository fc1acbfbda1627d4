#include "traces/text/witness_text.hpp"

#include "traces/text/page.hpp"

namespace aicsim::traces {
namespace {

std::string effect_of(const sim::RaceWitness& witness) {
    if (!witness.failure.empty()) return "the other way round, the run fails: " + witness.failure;
    if (!witness.changes_output) {
        return witness.was_reordered ? "the other way round, no change of the output was seen"
                                     : "aicsim found no way to run the two the other way round";
    }
    const std::string others =
        witness.elements > 1 ? ", and " + counted(witness.elements - 1, "more element") + " change" : "";
    return fmt::format("the other way round, `{}[{}]` is {} instead of {}{}", witness.buffer,
                       witness.index.value_or(0), witness.got.text, witness.intended.text,
                       witness.elements == 2 ? others + 's' : others);
}

}  // namespace

std::string damage_of(const sim::Finding& finding) {
    std::string text = finding.witness ? effect_of(*finding.witness) : "";
    if (!finding.margin_cycles) return text;
    const int64_t margin = *finding.margin_cycles;
    return text + (text.empty() ? "" : "; ") +
           (margin > 0 ? fmt::format("in simulated time they are {} apart", counted(margin, "cycle"))
                       : "in simulated time they already meet");
}

}  // namespace aicsim::traces
