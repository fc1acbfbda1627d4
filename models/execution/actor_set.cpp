#include "models/execution/actor_set.hpp"

#include <algorithm>
#include <array>

namespace aicsim::models {
namespace {

constexpr int kBranches = 8;
constexpr int64_t kWordBits = 64;

// Of one branch of a node; at height 0 the branches are words.
constexpr int64_t branch_width(int height) {
    return kWordBits << 3 * height;
}

}  // namespace

struct ActorSet::Node {
    std::array<uint64_t, kBranches> words{};
    std::array<Link, kBranches> children;

    bool operator==(const Node&) const = default;
};

ActorSet::ActorSet(ActorRange range) {
    const auto begin = static_cast<int64_t>(range.first);
    while (begin + range.count > kBranches * branch_width(height_)) ++height_;
    root_ = node_of(begin, begin + range.count, height_);
}

ActorSet::Link ActorSet::node_of(int64_t begin, int64_t end, int height) {
    auto node = std::make_shared<Node>();
    const int64_t width = branch_width(height);
    for (int64_t branch = begin / width; branch * width < end; ++branch) {
        const int64_t from = std::max<int64_t>(begin - branch * width, 0);
        const int64_t to = std::min(end - branch * width, width);
        if (height > 0) {
            node->children.at(branch) = node_of(from, to, height - 1);
        } else if (to > from) {
            node->words.at(branch) = ~uint64_t{0} >> (kWordBits - (to - from)) << from;
        }
    }
    return node;
}

bool ActorSet::holds(ActorId actor) const {
    const auto number = static_cast<uint32_t>(actor);
    if (number >= kBranches * branch_width(height_)) return false;
    const Node* node = root_.get();
    for (int height = height_; height > 0 && node != nullptr; --height)
        node = node->children[(number >> (6 + 3 * height)) % kBranches].get();
    return node != nullptr && (node->words[number / kWordBits % kBranches] >> number % kWordBits & 1U) != 0;
}

ActorSet::Link ActorSet::join(const Link& one, const Link& other, int height) {
    if (one == other || !other) return one;
    if (!one) return other;
    Node node;
    for (size_t branch = 0; branch < kBranches; ++branch) {
        node.words[branch] = one->words[branch] | other->words[branch];
        if (height > 0)
            node.children[branch] = join(one->children[branch], other->children[branch], height - 1);
    }
    // Equal parts that were made apart come to be shared, since the same one wins each time.
    for (const Link* known : {&std::min(one, other), &std::max(one, other)}) {
        if (node == **known) return *known;
    }
    return std::make_shared<Node>(std::move(node));
}

ActorSet::Link ActorSet::root_at(int height) const {
    Link root = root_;
    for (int below = height_; below < height; ++below)
        root = std::make_shared<Node>(Node{{}, {std::move(root)}});
    return root;
}

ActorSet ActorSet::joined(const ActorSet& other) const {
    if (other.empty()) return *this;
    if (empty()) return other;
    ActorSet both;
    both.height_ = std::max(height_, other.height_);
    both.root_ = join(root_at(both.height_), other.root_at(both.height_), both.height_);
    return both;
}

}  // namespace aicsim::models
