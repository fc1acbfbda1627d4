#include "sim/compile/conditions.hpp"

#include <algorithm>
#include <charconv>

namespace aicsim::sim {
namespace {

using Value = std::optional<long>;  // empty if unknown

constexpr int kDeepestCondition = 64;

// Knows defined, !, ==, !=, && and ||. Anything else makes the whole condition unknown.
class Condition {
public:
    Condition(const Tokens& tokens, TokenRange range, const KnownMacros& macros)
        : tokens_(tokens), at_(range.begin), end_(range.end), macros_(macros) {}

    Value of(std::string_view directive) {
        if (directive == "ifdef") return is_defined();
        if (directive == "ifndef") return negated(is_defined());
        const Value value = any_of();
        return at_ == end_ ? value : std::nullopt;
    }

private:
    static Value negated(Value value) { return value ? Value(*value == 0) : std::nullopt; }

    static Value both(Value a, Value b) {
        if (a == 0 || b == 0) return 0;
        return a && b ? Value(1) : std::nullopt;
    }

    bool take(std::string_view text) {
        if (at_ >= end_ || tokens_[at_].text != text) return false;
        ++at_;
        return true;
    }

    Value any_of() {
        Value value = all_of();
        while (take("||")) value = negated(both(negated(value), negated(all_of())));
        return value;
    }

    Value all_of() {
        Value value = comparison();
        while (take("&&")) value = both(value, comparison());
        return value;
    }

    Value comparison() {
        const Value left = operand();
        const bool equal = take("==");
        if (!equal && !take("!=")) return left;
        const Value right = operand();
        return left && right ? Value((left == right) == equal) : std::nullopt;
    }

    Value operand() {
        if (++operands_ > kDeepestCondition) return std::nullopt;
        if (take("!")) return negated(operand());
        const bool asks = take("defined");
        const bool bracketed = take("(");
        const Value value = asks ? is_defined() : bracketed ? any_of() : constant();
        if (bracketed && !take(")")) at_ = end_ + 1;
        return value;
    }

    Value is_defined() {
        const auto macro = macros_.find(tokens_[at_++].text);
        return macro == macros_.end() ? std::nullopt : Value(macro->second.defined);
    }

    Value constant() {
        const std::string_view text = tokens_[at_++].text;
        if (const auto macro = macros_.find(text); macro != macros_.end()) {
            return macro->second.defined ? macro->second.value : 0;
        }
        long number = 0;
        const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
        return error == std::errc() && stop == text.end() ? Value(number) : std::nullopt;
    }

    const Tokens& tokens_;
    size_t at_, end_;
    const KnownMacros& macros_;
    int operands_ = 0;
};

// One #if with its #elif and #else branches.
struct Group {
    Presence outside;
    Presence inside = Presence::Absent;
    Presence untaken = Presence::Certain;  // whether no earlier branch was taken
    bool settled = true;

    void enter_branch(Value condition) {
        const Presence holds = !condition        ? Presence::Possible
                               : *condition != 0 ? Presence::Certain
                                                 : Presence::Absent;
        inside = std::min({outside, untaken, holds});
        if (holds != Presence::Absent) {
            untaken = std::min(untaken, holds == Presence::Certain ? Presence::Absent : Presence::Possible);
        }
        settled = settled && inside != Presence::Possible;
    }

    [[nodiscard]] Presence of_directives() const {
        return outside == Presence::Absent ? outside : settled ? Presence::Settled : Presence::Possible;
    }
};

}  // namespace

std::vector<Presence> presence_of(const Tokens& tokens, const KnownMacros& macros) {
    KnownMacros known = macros;
    std::vector<Presence> presence;
    std::vector<Group> groups;
    while (presence.size() < tokens.size()) {
        const size_t at = presence.size();
        Presence here = groups.empty() ? Presence::Certain : groups.back().inside;
        if (!tokens[at].starts_directive) {
            presence.push_back(here);
            continue;
        }
        const size_t end = tokens.end_of_directive(at);
        const std::string_view name = end > at + 1 ? tokens[at + 1].text : "";
        if (is_one_of(name, {"if", "ifdef", "ifndef"})) groups.push_back({.outside = here});
        if (!groups.empty() && is_one_of(name, {"if", "ifdef", "ifndef", "elif", "else", "endif"})) {
            Group& group = groups.back();
            if (name != "endif") {
                group.enter_branch(name == "else" ? 1 : Condition(tokens, {at + 2, end}, known).of(name));
            }
            here = group.of_directives();
            if (name == "endif") groups.pop_back();
        } else if (here != Presence::Absent && is_one_of(name, {"define", "undef"})) {
            known.erase(std::string(tokens[at + 2].text));
        }
        presence.resize(end, here);
    }
    return presence;
}

}  // namespace aicsim::sim
