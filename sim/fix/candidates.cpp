#include "sim/fix/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace aicsim::sim {
namespace {

using isa::Pipe;

// Instructions use id 0 for their hidden flags, and the manual reserves 6 and 7.
constexpr std::array kIdsByPreference{1, 2, 3, 4, 5, 0, 6, 7};
constexpr size_t kIdsTried = 3;

class Proposer {
public:
    Proposer(const Finding& finding, const std::string& file, const Tokens& tokens, const Insertions& earlier)
        : finding_(finding),
          order_(*finding.missing_order),
          file_(file),
          tokens_(tokens),
          earlier_(earlier) {}

    [[nodiscard]] Candidates for_race() const {
        const std::vector<Statement> second = statements_at(finding_.locations[0]);
        const std::vector<Statement> first = statements_at(finding_.locations[1]);
        if (second.empty()) return {};
        Candidates tiers;
        if (order_.from == order_.to) {
            tiers.push_back(
                before_second(first, second, {fmt::format("pipe_barrier(PIPE_{});", name(order_.from))}));
        } else {
            for (const int id : likely_free_ids()) {
                tiers.push_back(before_second(first, second, {flag("set", id), flag("wait", id)}));
                if (auto split = split_pair(first, second, id)) tiers.back().push_back(std::move(*split));
            }
        }
        tiers.push_back({before(second.front(), {"pipe_barrier(PIPE_ALL);"})});
        return tiers;
    }

    // After the outermost statement first: that runs least often.
    [[nodiscard]] Candidates for_exit(const Calls& calls) const {
        std::vector<Statement> around = statements_at(finding_.locations[0]);
        std::ranges::reverse(around);
        Candidates tiers;
        if (around.empty()) return tiers;
        tiers.push_back({after(last_in_block(around.front()), calls)});
        for (const Statement& statement : around) tiers.push_back({after(statement, calls)});
        return tiers;
    }

    [[nodiscard]] std::string flag(std::string_view verb, int id) const {
        return fmt::format("{}_flag(PIPE_{}, PIPE_{}, EVENT_ID{});", verb, name(order_.from), name(order_.to),
                           id);
    }

    // Those that the source does not spell out for this pair come first.
    [[nodiscard]] std::vector<int> likely_free_ids() const {
        std::string used(tokens_.text());
        for (const Insertion& insertion : earlier_) used += insertion.text;
        std::erase_if(used, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
        std::vector<int> ids(kIdsByPreference.begin(), kIdsByPreference.end());
        std::ranges::stable_partition(ids, [&](int id) {
            return used.find(fmt::format("PIPE_{},PIPE_{},EVENT_ID{}", name(order_.from), name(order_.to),
                                         id)) == std::string::npos;
        });
        ids.resize(kIdsTried);
        return ids;
    }

private:
    // A line of a header is reached through the kernel's own call of it.
    [[nodiscard]] std::vector<Statement> statements_at(const Location& location) const {
        const auto caller = std::ranges::find(location.callers, file_, &SourceLine::file);
        const bool is_own = location.file == file_;
        if (!is_own && caller == location.callers.end()) return {};
        const std::pair place =
            is_own ? std::pair(location.line, location.column) : std::pair(caller->line, 0);
        const auto token = std::ranges::lower_bound(
            tokens_, place, {}, [](const Token& t) { return std::pair(t.line, t.column); });
        return statements_around(tokens_, static_cast<size_t>(token - tokens_.begin()));
    }

    // The last statement of the block that runs whenever this one does.
    [[nodiscard]] Statement last_in_block(Statement statement) const {
        while (true) {
            const size_t next = statement.tokens.end;
            if (tokens_[next].in_directive || tokens_[next] == "}" || tokens_[next] == "return")
                return statement;
            const std::vector<Statement> around = statements_around(tokens_, next);
            if (around.empty() || around.back().tokens.begin != next) return statement;
            statement = around.back();
        }
    }

    static bool holds(const Statement& outer, const std::vector<Statement>& inner) {
        return !inner.empty() && outer.tokens.begin <= inner.front().tokens.begin &&
               inner.front().tokens.end <= outer.tokens.end;
    }

    static std::string spelled(const Calls& calls) {
        return calls.size() == 1 ? fmt::format("`{}`", calls[0]) : fmt::format("`{} {}`", calls[0], calls[1]);
    }

    [[nodiscard]] Candidate before(const Statement& statement, const Calls& calls) const {
        return {insert_before(file_, tokens_, statement, calls),
                fmt::format("add {} before line {}", spelled(calls), tokens_[statement.tokens.begin].line)};
    }

    [[nodiscard]] Candidate after(const Statement& statement, const Calls& calls) const {
        return {insert_after(file_, tokens_, statement, calls),
                fmt::format("add {} after line {}", spelled(calls), tokens_[statement.tokens.end - 1].line)};
    }

    // Before the loop that repeats the second access alone, if there is one, and right before that access.
    [[nodiscard]] std::vector<Candidate> before_second(const std::vector<Statement>& first,
                                                       const std::vector<Statement>& second,
                                                       const Calls& calls) const {
        std::vector<Candidate> found;
        const auto loop = std::find_if(second.rbegin(), second.rend(),
                                       [&](const Statement& s) { return s.is_loop && !holds(s, first); });
        if (loop != second.rend()) found.push_back(before(*loop, calls));
        found.push_back(before(second.front(), calls));
        return found;
    }

    // Setting early lets the first pipe's later work overlap. In one block, set and wait run equally often.
    [[nodiscard]] std::optional<Candidate> split_pair(const std::vector<Statement>& first,
                                                      const std::vector<Statement>& second, int id) const {
        for (const Statement& waits : second) {
            const auto sets = std::ranges::find(first, waits.parent, &Statement::parent);
            if (sets == first.end() || !waits.in_block) continue;
            if (sets->tokens.end >= waits.tokens.begin || may_leave(sets->tokens.end, waits.tokens.begin))
                break;
            Candidate pair = after(*sets, {flag("set", id)});
            const Candidate wait = before(waits, {flag("wait", id)});
            pair.insertions.insert(pair.insertions.end(), wait.insertions.begin(), wait.insertions.end());
            pair.description += ", and " + wait.description;
            return pair;
        }
        return std::nullopt;
    }

    // A conditional directive counts too: another configuration might keep only one of the two.
    [[nodiscard]] bool may_leave(size_t begin, size_t end) const {
        int open_conditions = 0;
        for (size_t i = begin; i < end; ++i) {
            const std::string_view word = tokens_[i].text;
            if (!tokens_[i - 1].starts_directive) {
                if (is_one_of(word, {"return", "break", "continue", "goto", "case"})) return true;
            } else if (word.starts_with("if")) {
                ++open_conditions;
            } else if (word.starts_with("el") || word == "endif") {
                if (open_conditions == 0) return true;
                if (word == "endif") --open_conditions;
            }
        }
        return open_conditions != 0;
    }

    const Finding& finding_;
    MissingOrder order_;
    const std::string& file_;
    const Tokens& tokens_;
    const Insertions& earlier_;
};

}  // namespace

Candidates candidates_for(const Finding& finding, const std::string& file, const Tokens& tokens,
                          const Insertions& earlier) {
    const Proposer proposer(finding, file, tokens, earlier);
    if (finding.rule == isa::rule::kRace) return proposer.for_race();
    if (finding.rule == isa::rule::kEventLeak)
        return proposer.for_exit({proposer.flag("wait", finding.missing_order->id)});
    const int id = proposer.likely_free_ids().front();
    return proposer.for_exit({proposer.flag("set", id), proposer.flag("wait", id)});
}

}  // namespace aicsim::sim
