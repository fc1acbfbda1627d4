// On a2a3 both vector cores must push even without a split, and so both store to the one slot. Kernels that
// give them the same tile work, so their race with each other is only a warning.
#include "isa/sharing/fifo_notice.hpp"
#include "sim/checkers/checker.hpp"
#include "sim/checkers/race_wording.hpp"

namespace aicsim::sim {
namespace {

class TwinPushChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {}; }

    void on_notice(const models::CoreView& core, isa::SiteId site, std::string_view mnemonic,
                   const isa::Notice& notice) override {
        const auto* event = dynamic_cast<const isa::FifoNotice*>(&notice);
        if (event != nullptr && event->step == isa::FifoNotice::Step::SendReady && mnemonic == "TPUSH" &&
            !core.target().has_intra_block_flags && core.subblock == 1 &&
            event->end->last_split == pto::TILE_NO_SPLIT) {
            sites_.insert(site);
        }
    }

    void finish() override {
        std::set<SourceLine> pushes;
        for (const isa::SiteId site : sites_) pushes.insert(context_.cite.at({site, "TPUSH"}, ""));
        const auto is_push = [&](const SourceLine& line) { return pushes.contains(line); };
        for (Finding& finding : context_.log.findings()) {
            if (finding.rule != isa::rule::kCrossCoreRace || !std::ranges::all_of(finding.locations, is_push))
                continue;
            describe_as_twin_push(finding);
        }
    }

private:
    std::set<isa::SiteId> sites_;
};

const CheckerRegistration<TwinPushChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
