#include "sim/program/output_heap.hpp"

namespace aicsim::sim {

void OutputHeap::end_scope() {
    Scope& scope = scopes_.back();
    for (Output* output : scope.outputs) output->is_out_of_scope = true;
    if (!unfinished_.empty()) scope.last_task = unfinished_.back();
    if (!scope.outputs.empty()) ended_.push_back(std::move(scope));
    scopes_.pop_back();
}

const models::Buffer& OutputHeap::allocate(std::string name, uint64_t bytes, isa::SiteId site) {
    const models::Buffer& buffer = gm_.allocate_packed(std::move(name), bytes);
    scopes_.back().outputs.push_back(&(outputs_[&buffer] = {&buffer, site, scopes_.back().site}));
    return buffer;
}

const OutputHeap::Output* OutputHeap::find(uint64_t address) const {
    const auto found = outputs_.find(gm_.owner(address));
    return found != outputs_.end() ? &found->second : nullptr;
}

void OutputHeap::reclaim(const models::System& system) {
    while (!unfinished_.empty() && system.has_ended(unfinished_.front())) unfinished_.pop_front();
    for (; !ended_.empty() && (unfinished_.empty() || ended_.front().last_task < unfinished_.front());
         ended_.pop_front()) {
        for (const Output* output : ended_.front().outputs) gm_.discard(*output->buffer);
    }
}

}  // namespace aicsim::sim
