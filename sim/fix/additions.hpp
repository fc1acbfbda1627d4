// Flags and barriers to put around statements. They can be written into the source, or tried in a run of the
// kernel as it is compiled, which is far quicker.
#pragma once

#include "models/execution/sync_edits.hpp"
#include "sim/fix/insertions.hpp"
#include "sim/fix/kernel_texts.hpp"

namespace aicsim::sim {

struct SyncCall {
    isa::Opcode opcode;  // SetFlag, WaitFlag, Barrier or BarrierAll
    isa::Pipe from = isa::Pipe::S, to = isa::Pipe::S;
    int id = 0;

    [[nodiscard]] std::string spelled(bool in_ascend_c) const;
    auto operator<=>(const SyncCall&) const = default;
};

struct Addition {
    enum class Side : bool { Before, After };

    std::string file;
    Side side;
    Statement statement;
    std::vector<SyncCall> calls;
    // The last statements of a block may run no call. Then what is added after them follows the statements
    // from this token on.
    std::optional<size_t> follows_from;

    [[nodiscard]] Insertions insertions(KernelTexts& texts) const;
    [[nodiscard]] std::string description(KernelTexts& texts) const;
};

// A run shows a statement only by the calls that it makes. So nothing is added around one that makes none,
// such as a loop of no trips, and only the compiled kernel proves a fix.
class AdditionsInRun : public models::SyncAdditions {
public:
    AdditionsInRun(std::span<const Addition> additions, KernelTexts& texts, SourceMap& sources)
        : additions_(additions), texts_(texts), sources_(sources) {}

    std::vector<isa::Instruction> before(isa::ActorId actor, isa::SiteId site) override;

private:
    enum class Place : uint8_t { Outside, InCallee, InStatement };

    const std::vector<Place>& places_of(isa::SiteId site);

    std::span<const Addition> additions_;
    KernelTexts& texts_;
    SourceMap& sources_;
    // Both have an entry for each addition.
    std::map<isa::SiteId, std::vector<Place>> places_;
    std::map<isa::ActorId, std::vector<isa::SiteId>> entered_at_;  // zero while outside
};

}  // namespace aicsim::sim
