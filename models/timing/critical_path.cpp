#include "models/timing/critical_path.hpp"

#include <stdexcept>

namespace aicsim::models {

[[gnu::noinline]] PathNode::~PathNode() = default;

namespace {

constexpr uint32_t kFoldDepth = 512;

struct BlockHeader {
    long earlier;
    size_t stretches;
};

// Visits the stretches from `node`, which lasts until `end`, back to the last fold, and returns that fold.
template <class Visit>
const PathNode::Folded* walk_back(const PathNode* node, uint64_t end, const Visit& visit) {
    for (; node != nullptr; node = node->before.get()) {
        if (end > node->begin) visit(*node, end);
        if (node->folded) return node->folded.get();
        end = node->begin;
    }
    return nullptr;
}

CriticalPath::Stretch stretch_of(const PathNode& node, uint64_t end) {
    return {node.activity.unpacked(), node.begin, end};
}

void require(bool done) {
    if (!done) throw std::runtime_error("cannot keep the critical path in a temporary file");
}

}  // namespace

void CriticalPath::begin(Moment& start, const PackedActivity& activity) {
    PathNode* before = start.path.get();
    if (before != nullptr && before->activity == activity) return;
    if (before != nullptr && before->depth >= kFoldDepth) fold(*before);
    start.path = new PathNode(activity, start.cycle, std::move(start.path));
}

std::map<Activity, uint64_t> CriticalPath::totals(const Moment& end) {
    std::map<Activity, uint64_t> totals;
    std::array<std::pair<const PackedActivity*, uint64_t*>, 64> recent{};
    const auto* folded = walk_back(end.path.get(), end.cycle, [&](const PathNode& node, uint64_t until) {
        auto& [activity, total] = recent[node.activity.site() % recent.size()];
        if (activity == nullptr || *activity != node.activity) total = &totals[node.activity.unpacked()];
        activity = &node.activity;
        *total += until - node.begin;
    });
    if (folded != nullptr) {
        for (const auto& [activity, cycles] : folded->totals) totals[activity] += cycles;
    }
    return totals;
}

[[gnu::noinline]] void CriticalPath::fold(PathNode& node) {
    node.folded = std::make_unique<PathNode::Folded>(
        PathNode::Folded{totals({node.begin, node.before}), keeps_stretches_ ? spill(node) : -1});
    node.before.reset();
    node.depth = 0;
}

long CriticalPath::spill(const PathNode& node) {
    std::vector<Stretch> stretches;
    const auto* earlier = walk_back(node.before.get(), node.begin, [&](const PathNode& next, uint64_t end) {
        stretches.push_back(stretch_of(next, end));
    });
    if (!file_) file_.reset(std::tmpfile());
    require(file_ != nullptr);
    const long offset = std::ftell(file_.get());
    const BlockHeader header{earlier != nullptr ? earlier->offset : -1, stretches.size()};
    require(std::fwrite(&header, sizeof header, 1, file_.get()) == 1);
    require(std::fwrite(stretches.data(), sizeof(Stretch), stretches.size(), file_.get()) ==
            stretches.size());
    return offset;
}

void CriticalPath::for_each_stretch(const Moment& end,
                                    const std::function<void(const Stretch&)>& visit) const {
    const auto* folded = walk_back(end.path.get(), end.cycle, [&](const PathNode& node, uint64_t until) {
        visit(stretch_of(node, until));
    });
    for (BlockHeader header{folded != nullptr ? folded->offset : -1, 0}; header.earlier >= 0;) {
        require(std::fseek(file_.get(), header.earlier, SEEK_SET) == 0);
        require(std::fread(&header, sizeof header, 1, file_.get()) == 1);
        std::vector<Stretch> stretches(header.stretches);
        require(std::fread(stretches.data(), sizeof(Stretch), stretches.size(), file_.get()) ==
                stretches.size());
        for (const Stretch& stretch : stretches) visit(stretch);
    }
}

}  // namespace aicsim::models
