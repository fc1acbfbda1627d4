// fifo-protocol: the two ends of a TPipe disagree, or a slot is never given back.
#include <fmt/format.h>

#include "sim/checkers/checker.hpp"
#include "sim/checkers/fifo_ledger.hpp"

namespace aicsim::sim {
namespace {

using isa::Instruction;
using isa::Opcode;
using isa::rule::kFifoProtocol;
using models::BlockedPipe;
using models::CoreView;

std::string tile_count(uint64_t count) {
    return fmt::format("{} tile{}", count, count == 1 ? "" : "s");
}

// The waits at which the cores of a block stand.
class Standstill {
public:
    Standstill(std::span<const BlockedPipe> blocked, const std::set<isa::ActorId>& ended)
        : blocked_(blocked), ended_(ended) {}

    [[nodiscard]] const Instruction* wait_of(const FifoParty& party, std::optional<int> flag = {}) const {
        for (const BlockedPipe& pipe : blocked_) {
            const Instruction& wait = *pipe.waiting;
            const bool across = wait.opcode == Opcode::CrossCoreWait || wait.opcode == Opcode::IntraBlockWait;
            const bool of_pipe = across && wait.hidden && wait.mnemonic != "SYNCALL";
            if (pipe.core == party.core && of_pipe && (!flag || (wait.id - *flag) % isa::kCrossCoreIds == 0))
                return &wait;
        }
        return nullptr;
    }

    // It will push or pop no more.
    [[nodiscard]] bool is_done(const FifoParty& party) const {
        const Instruction* wait = wait_of(party);
        return ended_.contains(party.core->actor) ||
               (party.closed && wait != nullptr && wait->mnemonic == "~TPipe");
    }

private:
    std::span<const BlockedPipe> blocked_;
    const std::set<isa::ActorId>& ended_;
};

class FifoChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {}; }

    void on_core_start(const CoreView& core) override { ledgers_[core.block_actors.first].add_core(core); }
    void on_core_end(const CoreView& core, const models::Clock& /*at_return*/) override {
        ended_.insert(core.actor);
    }

    void on_notice(const CoreView& core, isa::SiteId site, std::string_view mnemonic,
                   const isa::Notice& notice) override {
        const auto* event = dynamic_cast<const isa::FifoNotice*>(&notice);
        if (event == nullptr) return;
        const FifoParty& party = ledgers_[core.block_actors.first].record(core, {site, mnemonic}, *event);
        if (event->step == isa::FifoNotice::Step::StagePastMemory)
            report_local_ring(party, {site, mnemonic}, event->bytes);
    }

    // The first core to go is the last moment at which all of its block are there.
    void on_core_gone(const CoreView& core) override {
        ended_.erase(core.actor);
        auto ledger = ledgers_.extract(core.block_actors.first);
        if (!ledger) return;
        for (const FifoLink& link : ledger.mapped().links()) {
            compare_rings(link);
            if (link.pushed() != link.popped()) report_counts(link, nullptr);
            if (holds_slots(link.consumer)) report_unfreed(link, nullptr);
        }
    }

    void on_standstill(std::span<const BlockedPipe> blocked) override {
        const Standstill standstill(blocked, ended_);
        for (auto& [block, ledger] : ledgers_) {
            const std::vector<FifoLink> links = ledger.links();
            bool explained = false;
            for (const FifoLink& link : links) explained |= explain(link, standstill);
            for (const FifoLink& link : links) explained = explained || explain_full_ring(link, standstill);
        }
    }

private:
    static bool holds_slots(const FifoParty& consumer) { return consumer.held > 0 && !consumer.end.by_hand; }

    bool explain(const FifoLink& link, const Standstill& standstill) {
        const Instruction* for_credit = standstill.wait_of(link.producer, link.ready_flag + 1);
        const Instruction* for_tile = standstill.wait_of(link.consumer, link.ready_flag);
        const bool consumer_is_stuck =
            standstill.is_done(link.consumer) || standstill.wait_of(link.consumer) != nullptr;
        const bool disagree = compare_rings(link);
        if (for_credit != nullptr && holds_slots(link.consumer) && consumer_is_stuck) {
            report_unfreed(link, for_credit);
        } else if (link.pushed() != link.popped() &&
                   standstill.is_done(link.pushed() < link.popped() ? link.producer : link.consumer) &&
                   (for_credit != nullptr || for_tile != nullptr)) {
            report_counts(link, for_credit != nullptr ? for_credit : for_tile);
        } else {
            return disagree;
        }
        return true;
    }

    [[nodiscard]] std::string name_pipe(const FifoLink& link) const {
        const Mention& use =
            link.producer.last_transfer.site != 0 ? link.producer.last_transfer : link.consumer.last_transfer;
        const std::string named = use.mnemonic.starts_with('T') ? context_.cite.with_operands(use, "$0") : "";
        return named.starts_with('`') ? named : fmt::format("the TPipe on flag {}", link.ready_flag);
    }

    void cite(Finding& finding, const Mention& call, std::string label) const {
        if (call.site != 0) finding.locations.push_back(context_.cite.at(call, std::move(label)));
    }

    void report_unfreed(const FifoLink& link, const Instruction* wait) {
        const FifoParty& consumer = link.consumer;
        context_.log.add(
            {kFifoProtocol, consumer.last_hold.site, 0, wait != nullptr ? 1 : 0}, [&](Finding& finding) {
                const uint32_t period = consumer.shape.period();
                const uint32_t credit = consumer.oldest_held / period + 1;
                finding.message =
                    fmt::format("slot {} of {} is never freed",
                                consumer.oldest_held % std::max(consumer.shape.slots, 1U), name_pipe(link));
                if (wait != nullptr) {
                    finding.message +=
                        fmt::format(", so {} waits for ever for credit {}", link.producer.core->name, credit);
                    cite(finding, *wait,
                         fmt::format("waits on flag {} after pushing {}", wait->id,
                                     tile_count(link.pushed())));
                } else {
                    finding.severity = Severity::Warning;
                    finding.notes.emplace_back("a longer run hangs once it needs that credit");
                }
                cite(finding, consumer.last_hold,
                     fmt::format("{} still holds {}", consumer.core->name, tile_count(consumer.held)));
                cite(finding, consumer.idle_free, "on a2a3, a TFREE without the slot does nothing");
                finding.notes.push_back(fmt::format(
                    "the ring has {} slots; credit {} comes back on flag {} once tile {} is freed",
                    consumer.shape.slots, credit, link.ready_flag + 1, credit * period - 1));
                finding.fix = consumer.idle_free.site != 0 ? "pass the popped GlobalTensor to TFREE"
                                                           : "call TFREE once for every TPOP, on every path";
            });
    }

    void report_counts(const FifoLink& link, const Instruction* wait) {
        const bool too_few_pops = link.popped() < link.pushed();
        const FifoParty& ahead = too_few_pops ? link.producer : link.consumer;
        const FifoParty& behind = too_few_pops ? link.consumer : link.producer;
        context_.log.add({kFifoProtocol, ahead.last_transfer.site, 0, 2}, [&](Finding& finding) {
            const auto count = [&](const FifoParty& party) {
                return (party.closed || &party == &behind ? "" : "at least ") +
                       tile_count(party.tiles.at(link.lane));
            };
            finding.message = fmt::format("{} pushes {} to {}, but {} pops {}", link.producer.core->name,
                                          count(link.producer), name_pipe(link), link.consumer.core->name,
                                          count(link.consumer));
            if (wait != nullptr) cite(finding, *wait, fmt::format("waits for ever on flag {}", wait->id));
            if (wait == nullptr || wait->site != ahead.last_transfer.site) {
                cite(finding, ahead.last_transfer,
                     too_few_pops ? "this tile is never popped" : "nothing is pushed for this");
            }
            cite(finding, behind.last_transfer,
                 fmt::format("the last {} of {}", too_few_pops ? "pop" : "push", behind.core->name));
            const uint64_t first = behind.tiles.at(link.lane);
            finding.notes.push_back(
                fmt::format("the first tile without a match is number {}, in slot {} of {}", first,
                            first % std::max(ahead.shape.slots, 1U), ahead.shape.slots));
            if (first == 0 && link.lane == 1 && !behind.core->target().has_intra_block_flags) {
                finding.notes.emplace_back("on a2a3 both vector cores must take part, even without a split");
            }
            finding.fix = "give both ends the same trip count on every path";
        });
    }

    // The consumer could free a slot, were it not waiting for something that the producer sends only later.
    bool explain_full_ring(const FifoLink& link, const Standstill& standstill) {
        const Instruction* for_credit = standstill.wait_of(link.producer, link.ready_flag + 1);
        const Instruction* elsewhere = standstill.wait_of(link.consumer);
        if (for_credit == nullptr || elsewhere == nullptr) return false;
        context_.log.add({kFifoProtocol, for_credit->site, elsewhere->site, 3}, [&](Finding& finding) {
            const abi::FifoShape& shape = link.producer.shape;
            const uint64_t credit = link.consumer.credits + 1;
            finding.message = fmt::format("{} is full, and credit {} never comes back while {} waits too",
                                          name_pipe(link), credit, link.consumer.core->name);
            cite(finding, *for_credit,
                 fmt::format("{} waits on flag {} for slot {}", link.producer.core->name, for_credit->id,
                             link.consumer.credits * shape.period() % std::max(shape.slots, 1U)));
            cite(finding, *elsewhere,
                 fmt::format("{} waits on flag {}", link.consumer.core->name, elsewhere->id));
            finding.notes.push_back(fmt::format("the ring has {} slots, which come back {} at a time",
                                                shape.slots, shape.period()));
            finding.fix = "let the producer run less far ahead, or raise SlotNum";
        });
        return true;
    }

    bool compare_rings(const FifoLink& link) {
        const auto [made, taken] =
            std::ranges::mismatch(link.producer.rings, link.consumer.rings,
                                  [](const auto& a, const auto& b) { return a.matches(b); });
        if (made == link.producer.rings.end() || taken == link.consumer.rings.end()) return false;
        context_.log.add({kFifoProtocol, made->declared.site, taken->declared.site, 4},
                         [&, sent = *made, received = *taken](Finding& finding) {
                             finding.message =
                                 fmt::format("the two ends of {} declare different rings", name_pipe(link));
                             cite(finding, received.declared,
                                  fmt::format("{} pops from {} slots of {} bytes", link.consumer.core->name,
                                              received.slots, received.slot_bytes));
                             cite(finding, sent.declared,
                                  fmt::format("{} pushes to {} slots of {} bytes", link.producer.core->name,
                                              sent.slots, sent.slot_bytes));
                             finding.fix = "use one TPipe type on both cores";
                         });
        return true;
    }

    void report_local_ring(const FifoParty& consumer, const Mention& pop, uint64_t end) {
        context_.log.add({isa::rule::kOutOfBounds, pop.site, consumer.end.opened_at}, [&](Finding& finding) {
            const isa::Space space =
                consumer.core->kind == isa::CoreKind::Cube ? isa::Space::L1 : isa::Space::Ub;
            finding.message = fmt::format("the local ring of {} ends at {:#x}, past the {:#x} bytes of {}",
                                          context_.cite.with_operands(pop, "$0"), end,
                                          context_.target.capacity.at(isa::index_of(space)), name(space));
            cite(finding, pop, "places each tile in the next slot of that ring");
            cite(finding, consumer.declaration(),
                 fmt::format("SlotSize {}, SlotNum {}, LocalSlotNum {}", consumer.shape.slot_bytes,
                             consumer.shape.slots, consumer.shape.local_slots));
            finding.fix =
                "lower the ring's base address or its number of slots (LocalSlotNum, for a ring in GM)";
        });
    }

    std::map<isa::ActorId, FifoLedger> ledgers_;  // by the first actor of each block
    std::set<isa::ActorId> ended_;
};

const CheckerRegistration<FifoChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
