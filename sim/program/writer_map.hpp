// The tasks that have declared writes to each buffer, as simpler's runtime keeps them.
#pragma once

#include <map>

#include "models/execution/task.hpp"
#include "sim/program/tensor_geometry.hpp"

namespace aicsim::sim {

class WriterMap {
public:
    void add(const abi::TaskTensor& view, models::TaskId writer) {
        Writers& writers = by_buffer_[view.address];
        writers.by_first.emplace(view.first, Writer{view, writer});
        writers.longest = std::max(writers.longest, extent_of(view));
        writers.oldest_version = std::min(writers.oldest_version, view.version);
    }

    // Calls visit(task) for each whose view overlaps. A view that is to be rewritten stands in for those that
    // it covers.
    template <class Visit>
    void find(const abi::TaskTensor& view, bool rewrites, Visit visit) {
        const auto found = by_buffer_.find(view.address);
        if (found == by_buffer_.end()) return;
        auto& [by_first, longest, oldest_version] = found->second;
        const bool follows_all = view.version > oldest_version;
        const auto end = follows_all ? by_first.end() : by_first.lower_bound(view.first + extent_of(view));
        for (auto next = by_first.lower_bound(follows_all ? 0 : view.first - std::min(view.first, longest));
             next != end;) {
            const Overlap overlap = overlap_of(view, next->second.view);
            if (overlap != Overlap::None) visit(next->second.task);
            next = rewrites && overlap == Overlap::Covers ? by_first.erase(next) : std::next(next);
        }
    }

private:
    struct Writer {
        abi::TaskTensor view;
        models::TaskId task;
    };
    struct Writers {
        std::multimap<uint64_t, Writer> by_first;
        uint64_t longest = 0;
        int32_t oldest_version = INT32_MAX;
    };

    std::map<uint64_t, Writers> by_buffer_;
};

}  // namespace aicsim::sim
