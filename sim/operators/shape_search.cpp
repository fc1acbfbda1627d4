#include "sim/operators/shape_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "sim/operators/loose_arguments.hpp"
#include "sim/operators/type_combinations.hpp"

namespace aicsim::sim {
namespace {

using Presence = ascend_c::TensorDefinition::Presence;
using ValueKind = ascend_c::AttributeDefinition::Kind;

constexpr size_t kMostRank = 5;
constexpr int kStepsForEachStart = 400;
constexpr uint64_t kMostEffort = 300'000'000;

// For each rank, the extents of the main shape and one more. They are: whole blocks on every core; so many
// that each core uses its buffers again; a ragged tail; and rows that do not fit into UB.
constexpr int64_t kSizes[][kMostRank][kMostRank + 1] = {
    {{32768, 128}, {64, 512, 128}, {4, 64, 128, 32}, {2, 4, 32, 128, 16}, {2, 2, 8, 16, 64, 32}},
    {{3000064, 128}, {2903, 1024, 128}, {11, 2112, 128, 32}, {5, 24, 208, 128, 16}, {3, 8, 24, 80, 64, 32}},
    {{1003, 53}, {37, 131, 53}, {3, 37, 67, 53}, {2, 3, 19, 37, 5}, {2, 3, 5, 9, 19, 7}},
    {{7, 3}, {3, 70001, 53}, {1, 3, 70001, 53}, {1, 2, 3, 40001, 5}, {1, 1, 2, 3, 40001, 7}},
};

// A shape in terms of the main one, so that it holds at other sizes: an axis of that from 0 up, or a
// constant, negated.
using Pattern = std::vector<int>;

struct Guess {
    int rank = 0;
    std::vector<Pattern> patterns;
    std::vector<bool> are_present;
    Attributes attributes;
};

Pattern axes(int first, int end) {
    Pattern pattern(std::max(end - first, 0));
    std::iota(pattern.begin(), pattern.end(), first);
    return pattern;
}

class Searcher {
public:
    Searcher(const ShapeSearch& search, std::vector<CallTensor> tensors)
        : search_(search), tensors_(std::move(tensors)) {
        for (size_t i = 0; i < tensors_.size(); ++i) {
            const std::optional<Dimensions>& shape = search.wishes.tensors[i].shape;
            if (given_ == nullptr && shape && !shape->empty()) given_ = &*shape;
        }
    }

    // The plain guesses come first. Then each is changed step by step, for as long as the function gets no
    // less far.
    std::optional<Guess> find() {
        std::vector<Guess> starts;
        for (const int rank :
             given_ != nullptr ? std::vector{static_cast<int>(given_->size())} : std::vector{2, 1, 3, 4, 5}) {
            for (const bool has_optional : {given_ == nullptr, given_ != nullptr})
                starts.push_back(plain_guess(rank, has_optional));
        }
        std::vector<size_t> progress;
        for (const Guess& guess : starts) {
            const Attempt first = attempt(guess, 0);
            if (is_wanted(first)) return guess;
            progress.push_back(first.progress);
        }
        for (size_t step = 0;
             step < kStepsForEachStart * starts.size() && effort_of_host_code() < kMostEffort; ++step) {
            const size_t start = step % starts.size();
            Guess changed = starts[start];
            for (size_t changes = 1 + pick(2); changes > 0; --changes) change(changed);
            const Attempt next = attempt(changed, 0);
            if (is_wanted(next)) return simplified(changed);
            if (next.progress < progress[start]) continue;
            progress[start] = next.progress;
            starts[start] = std::move(changed);
        }
        return std::nullopt;
    }

    Attempt attempt(const Guess& guess, size_t size) {
        std::vector<CallTensor> tensors = tensors_;
        for (size_t i = 0; i < tensors.size(); ++i) {
            const Wishes::Tensor& wish = search_.wishes.tensors[i];
            for (const int axis : guess.patterns[i])
                tensors[i].shape.push_back(extent(guess.rank, axis, size));
            tensors[i].shape = wish.shape.value_or(tensors[i].shape);
            tensors[i].file = wish.file;
            tensors[i].is_shape_given = wish.shape.has_value();
            tensors[i].is_present = !wish.is_absent && (guess.are_present[i] || wish.shape);
        }
        const Attributes attributes = attributes_of(guess);
        Attempt result = try_tiling(search_.type, search_.definition, std::move(tensors), attributes);
        if (!result.call && result.progress >= furthest_.progress) furthest_ = result;
        for (size_t i = 0; i < attributes.size() && result.call; ++i) {
            const ascend_c::AttributeDefinition& usual = search_.definition.attributes[i];
            if (!usual.has_default || text_of(attributes[i]) != text_of(usual))
                result.call->attributes.emplace_back(usual.name, text_of(attributes[i]));
        }
        return result;
    }

    [[nodiscard]] Attributes attributes_of(const Guess& guess) const {
        Attributes attributes = guess.attributes;
        for (const auto& [place, attribute] : search_.wishes.attributes) attributes[place] = attribute;
        return attributes;
    }

    [[nodiscard]] bool is_wanted(const Attempt& attempt) const {
        return attempt.call && attempt.call->key == search_.wishes.key.value_or(attempt.call->key);
    }
    [[nodiscard]] bool has_given_shape() const { return given_ != nullptr; }
    [[nodiscard]] const std::string& complaint() const { return furthest_.complaint; }

private:
    [[nodiscard]] int64_t extent(int rank, int axis, size_t size) const {
        if (axis < 0) return -axis;
        if (given_ != nullptr) return axis < rank ? given_->at(axis) : kSizes[0][0][1];
        return kSizes[size][rank - 1][axis];
    }

    [[nodiscard]] bool is_optional(size_t tensor) const {
        return tensor < search_.definition.inputs.size() &&
               search_.definition.inputs[tensor].presence == Presence::Optional;
    }

    [[nodiscard]] Guess plain_guess(int rank, bool has_optional) const {
        Guess guess{rank, std::vector(tensors_.size(), axes(0, rank)), {}, search_.definition.attributes};
        for (size_t i = 0; i < tensors_.size(); ++i)
            guess.are_present.push_back(has_optional || !is_optional(i));
        for (ascend_c::AttributeDefinition& attribute : guess.attributes) {
            if (!attribute.has_default)
                attribute.numbers.assign(attribute.kind >= ValueKind::ListInt ? rank : 1, 1);
            if (!attribute.has_default && !search_.texts.empty()) attribute.text = search_.texts.front();
        }
        return guess;
    }

    // The steps also made changes that nothing needed, and an odd attribute is less likely to be what users
    // pass.
    Guess simplified(Guess guess) {
        const Guess plain = plain_guess(guess.rank, false);
        const auto undo = [&](auto Guess::*parts, size_t i) {
            Guess plainer = guess;
            (plainer.*parts)[i] = (plain.*parts)[i];
            if (is_wanted(attempt(plainer, 0))) guess = std::move(plainer);
        };
        // A kernel may count on an input that its tiling function would do without.
        for (size_t i = 0; i < guess.patterns.size() && given_ == nullptr; ++i) {
            for (int step = 0; step < kStepsForEachStart / 4 && !guess.are_present[i] &&
                               effort_of_host_code() < kMostEffort;
                 ++step) {
                Guess fuller = guess;
                fuller.are_present[i] = true;
                fuller.patterns[i] = some_pattern(guess.rank, guess.patterns[i]);
                if (is_wanted(attempt(fuller, 0))) guess = std::move(fuller);
            }
        }
        for (size_t i = 0; i < guess.attributes.size(); ++i) undo(&Guess::attributes, i);
        for (size_t i = 0; i < guess.patterns.size(); ++i) undo(&Guess::patterns, i);
        return guess;
    }

    // The distributions of the standard library differ between its makers.
    size_t pick(size_t count) { return random_() % count; }

    Pattern some_pattern(int rank, Pattern now) {
        const int last = rank - 1;
        const Pattern extents{static_cast<int>(pick(rank + 1)), last, rank, -1, -2, -3, -4, -rank};
        const int any = extents[pick(extents.size())];
        Pattern with_other_end = axes(0, last);
        with_other_end.push_back(any);
        if (!now.empty()) now[pick(now.size())] = any;
        const std::vector<Pattern> menu{axes(0, rank),
                                        {last},
                                        {0},
                                        {-1},
                                        {},
                                        {any},
                                        {std::min(1, last)},
                                        {-rank},
                                        axes(0, last),
                                        axes(1, rank),
                                        axes(std::max(rank - 2, 0), rank),
                                        axes(0, std::min(2, rank)),
                                        {last, rank},
                                        {rank, last},
                                        {0, any},
                                        with_other_end,
                                        now,
                                        now};
        return menu[pick(menu.size())];
    }

    void change_attribute(int rank, ascend_c::AttributeDefinition& attribute) {
        const std::vector<double> whole{
            0,  1,  1,   2,          2,
            -1, 3,  4,   8,          16,
            32, 64, 128, rank - 1.0, static_cast<double>(extent(rank, static_cast<int>(pick(rank)), 0))};
        const bool is_real = attribute.kind == ValueKind::Float || attribute.kind == ValueKind::ListFloat;
        const bool is_bool = attribute.kind == ValueKind::Bool || attribute.kind == ValueKind::ListBool;
        const double value =
            is_real ? std::array{0.5, 1.0, 2.0, 0.0}[pick(4)] : whole[pick(is_bool ? 2 : whole.size())];
        if (attribute.kind == ValueKind::String && !search_.texts.empty())
            attribute.text = search_.texts[pick(search_.texts.size())];
        attribute.numbers.assign(attribute.kind >= ValueKind::ListInt ? 1 + pick(kMostRank + 1) : 1, value);
        if (attribute.kind != ValueKind::ListInt || pick(3) != 0) return;
        attribute.numbers.clear();
        for (const int axis : axes(static_cast<int>(pick(rank)), rank))
            attribute.numbers.push_back(static_cast<double>(extent(rank, axis, 0)));
    }

    void change(Guess& guess) {
        const size_t part = pick(guess.patterns.size() + guess.attributes.size());
        if (part >= guess.patterns.size())
            return change_attribute(guess.rank, guess.attributes[part - guess.patterns.size()]);
        if (is_optional(part) && pick(4) == 0) {
            guess.are_present[part].flip();
            return;
        }
        // Tensors of a kind, such as a scale and its bias, must often change together.
        const Pattern pattern = pick(5) == 0 ? guess.patterns[pick(guess.patterns.size())]
                                             : some_pattern(guess.rank, guess.patterns[part]);
        const size_t end = std::min(guess.patterns.size(), part + (pick(3) == 0 ? 2 + pick(3) : 1));
        for (size_t i = part; i < end; ++i) guess.patterns[i] = pattern;
    }

    const ShapeSearch& search_;
    std::vector<CallTensor> tensors_;
    const Dimensions* given_ = nullptr;  // the main shape, if the user gave one
    std::mt19937 random_;                // NOLINT(cert-msc32-c,cert-msc51-cpp): the same on every run
    Attempt furthest_;
};

}  // namespace

HostAnswer ShapeSearch::run(size_t most) const {
    const std::vector<std::vector<CallTensor>> combinations = type_combinations(definition, wishes);
    HostAnswer answer{.refusal = "the operator has no tiling function"};
    std::optional<Guess> guess;
    size_t searches = 0;
    for (size_t i = 0; i < combinations.size() && answer.calls.size() < most && definition.tile != nullptr;
         ++i) {
        Searcher searcher(*this, combinations[i]);
        if (!guess || !searcher.is_wanted(searcher.attempt(*guess, 0))) {
            const std::optional<Guess> found = ++searches <= 3 ? searcher.find() : std::nullopt;
            if (!found && searches == 1)
                answer.refusal = "the tiling function refuses" +
                                 (searcher.complaint().empty() ? "" : ": " + searcher.complaint());
            if (!found) continue;
            guess = found;
        }
        for (size_t size = 0;
             size < (searcher.has_given_shape() ? 1 : std::size(kSizes)) && answer.calls.size() < most;
             ++size) {
            Attempt attempt = searcher.attempt(*guess, size);
            if (!searcher.is_wanted(attempt)) continue;
            attempt.call->loose_argument =
                loose_argument_of(*this, *attempt.call, searcher.attributes_of(*guess));
            answer.calls.push_back(std::move(*attempt.call));
        }
    }
    if (answer.calls.empty()) answer.calls.push_back({combinations.front()});
    return answer;
}

}  // namespace aicsim::sim
