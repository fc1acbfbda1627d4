#include "sim/fix/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace aicsim::sim {
namespace {

using isa::Opcode;
using Side = Addition::Side;
using SyncCalls = std::vector<SyncCall>;

// Instructions use id 0 for their hidden flags, and the manual reserves 6 and 7.
constexpr std::array kIdsByPreference{1, 2, 3, 4, 5, 0, 6, 7};

class Proposer {
public:
    Proposer(const Finding& finding, const FixContext& context, std::span<const Addition> earlier,
             std::string file)
        : finding_(finding),
          order_(*finding.missing_order),
          context_(context),
          earlier_(earlier),
          file_(std::move(file)) {}

    [[nodiscard]] Candidates for_race() const {
        const std::vector<Statement> second = statements_at(finding_.locations[0]);
        const std::vector<Statement> first = statements_at(finding_.locations[1]);
        if (second.empty()) return {};
        Candidates tiers(1);
        if (order_.from == order_.to) {
            tiers.back() = before_second(first, second, {{Opcode::Barrier, order_.from, order_.from}});
        } else if (const std::optional<int> id = free_id(Sharing::WithPairs)) {
            tiers.back() = before_second(first, second, pair(*id));
            if (auto split = split_pair(first, second)) tiers.back().push_back(std::move(*split));
        }
        tiers.push_back({{{file_, Side::Before, second.front(), {{Opcode::BarrierAll}}}}});
        return tiers;
    }

    // After the outermost statement first: that runs least often.
    [[nodiscard]] Candidates for_store_in_flight() const {
        std::vector<Statement> around = statements_at(finding_.locations[0]);
        std::ranges::reverse(around);
        if (around.empty()) return {};
        const std::optional<int> id = free_id(Sharing::WithPairs);
        const SyncCalls calls = id ? pair(*id) : SyncCalls{{Opcode::BarrierAll}};
        const Statement last = last_in_block(context_.texts.tokens(file_), around.front());
        Candidates tiers{{{{file_, Side::After, last, calls, around.front().tokens.begin}}}};
        for (const Statement& statement : around) tiers.push_back({{{file_, Side::After, statement, calls}}});
        return tiers;
    }

private:
    // A flag that is waited for on the spot is never pending, so all such can share an id.
    enum class Sharing : bool { WithPairs, None };

    [[nodiscard]] SyncCall flag(Opcode opcode, int id) const { return {opcode, order_.from, order_.to, id}; }
    [[nodiscard]] SyncCalls pair(int id) const {
        return {flag(Opcode::SetFlag, id), flag(Opcode::WaitFlag, id)};
    }

    // One that no launch used and that no line spells out for these pipes, where no launch may have been.
    [[nodiscard]] std::optional<int> free_id(Sharing sharing) const {
        const auto is_taken = [&](int id) {
            const auto holds_it = [&](const Addition& addition) {
                return (sharing == Sharing::None || addition.calls.size() == 1) &&
                       std::ranges::count(addition.calls, flag(Opcode::SetFlag, id)) > 0;
            };
            return context_.flags.has(order_.from, order_.to, id) ||
                   std::ranges::any_of(earlier_, holds_it) ||
                   context_.texts.spells(
                       fmt::format("PIPE_{},PIPE_{},EVENT_ID{}", name(order_.from), name(order_.to), id));
        };
        const auto* id = std::ranges::find_if_not(kIdsByPreference, is_taken);
        return id != kIdsByPreference.end() ? std::optional(*id) : std::nullopt;
    }

    // A line of another file is reached through this one's call of it.
    [[nodiscard]] std::vector<Statement> statements_at(const Location& location) const {
        const std::vector<Caller> frames = frames_of(location);
        const auto frame = std::ranges::find(frames, file_, &Caller::file);
        return frame != frames.end() ? context_.texts.statements_at(*frame) : std::vector<Statement>{};
    }

    static bool holds(const Statement& outer, const std::vector<Statement>& inner) {
        return !inner.empty() && outer.tokens.begin <= inner.front().tokens.begin &&
               inner.front().tokens.end <= outer.tokens.end;
    }

    // Before the loop that repeats the second access alone, if there is one, and right before that access.
    [[nodiscard]] std::vector<Candidate> before_second(const std::vector<Statement>& first,
                                                       const std::vector<Statement>& second,
                                                       const SyncCalls& calls) const {
        std::vector<Candidate> found;
        const auto loop = std::find_if(second.rbegin(), second.rend(),
                                       [&](const Statement& s) { return s.is_loop && !holds(s, first); });
        if (loop != second.rend()) found.push_back({{file_, Side::Before, *loop, calls}});
        found.push_back({{file_, Side::Before, second.front(), calls}});
        return found;
    }

    // Setting early lets the first pipe's later work overlap. In one block, set and wait run equally often.
    [[nodiscard]] std::optional<Candidate> split_pair(const std::vector<Statement>& first,
                                                      const std::vector<Statement>& second) const {
        const std::optional<int> id = free_id(Sharing::None);
        for (const Statement& waits : second) {
            const auto sets = std::ranges::find(first, waits.parent, &Statement::parent);
            if (sets == first.end() || !waits.in_block) continue;
            if (!id || sets->tokens.end >= waits.tokens.begin ||
                context_.texts.may_jump(file_, {sets->tokens.end, waits.tokens.begin}))
                break;
            return Candidate{{file_, Side::After, *sets, {flag(Opcode::SetFlag, *id)}},
                             {file_, Side::Before, waits, {flag(Opcode::WaitFlag, *id)}}};
        }
        return std::nullopt;
    }

    const Finding& finding_;
    MissingOrder order_;
    const FixContext& context_;
    std::span<const Addition> earlier_;
    std::string file_;
};

}  // namespace

// A change to a header is never made, but it still shows which findings have one cause.
Candidates candidates_for(const Finding& finding, const FixContext& context,
                          std::span<const Addition> earlier) {
    if (finding.rule == isa::rule::kEventLeak) {
        const auto wait = balancing_wait(*finding.missing_order, context.flags, context.unreached,
                                         context.texts, context.sources);
        return wait ? Candidates{{{*wait}}} : Candidates{};
    }
    const std::vector<Caller> frames = frames_of(finding.locations[0]);
    const auto own = std::ranges::find_if(
        frames, [&](const Caller& frame) { return context.texts.is_editable(frame.file); });
    std::vector<std::string> files;
    if (own != frames.end()) files.push_back(own->file);
    if (own != frames.begin()) files.push_back(frames[0].file);
    Candidates all;
    for (const std::string& file : files) {
        const Proposer proposer(finding, context, earlier, file);
        std::ranges::move(
            finding.rule == isa::rule::kRace ? proposer.for_race() : proposer.for_store_in_flight(),
            std::back_inserter(all));
    }
    return all;
}

}  // namespace aicsim::sim
