#include "sim/ascend_c/queue_ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace aicsim::sim {

using Step = isa::AscendCNotice::Step;
using State = QueueLedger::Buffer::State;

void QueueLedger::note(const Mention& call, const isa::AscendCNotice& notice) {
    const isa::TensorArgument& tensor = notice.tensor;
    if (notice.step == Step::PlainBuffer) {
        buffers_[tensor.buffer] = {State::Plain, 0, tensor.address, tensor.bytes, call, call};
    } else if (notice.step == Step::NoBuffer) {
        if (Finding* finding = report(Fault::NoBuffer, call, "it has no memory yet")) {
            finding->message = fmt::format("`{}` takes a tensor from {}, which `InitBuffer` has not set up",
                                           call.mnemonic, tensor_named_at(call, 0));
            finding->fix = "call `InitBuffer` for it on the `TPipe` first";
        }
    } else if (notice.step == Step::Allocate) {
        taking_ = notice.step;
        if (notice.count == 0) report_none_free(call, notice.owner, notice.depth);
    } else if (notice.step == Step::Dequeue) {
        taking_ = notice.step;
        if (Finding* finding =
                notice.count == 0 ? report(Fault::Empty, call, "no tensor waits here") : nullptr) {
            finding->message =
                fmt::format("`DeQue` takes a tensor from {}, which is empty", queue_named_at(call));
            finding->fix = "call `EnQue` on this queue before each `DeQue`";
        }
    } else if (notice.step == Step::HandOut) {
        hand_out(call, notice);
    } else if (notice.step == Step::Enqueue || notice.step == Step::Free) {
        give_back(call, notice, notice.step == Step::Free ? State::Free : State::Queued);
    } else if (notice.step == Step::Reset) {
        buffers_.erase(buffers_.lower_bound(notice.owner), buffers_.lower_bound(notice.owner + notice.count));
    }
}

void QueueLedger::hand_out(const Mention& call, const isa::AscendCNotice& notice) {
    const std::optional<Step> step = std::exchange(taking_, std::nullopt);
    if (!step) return;
    Buffer& buffer = buffers_[notice.tensor.buffer];
    // A tensor that was freed while it waited in the queue stays free.
    const State state = step == Step::Dequeue && buffer.state == State::Free ? State::Free : State::Held;
    buffer = {state,
              notice.owner,
              notice.tensor.address,
              notice.tensor.bytes,
              step == Step::Allocate ? call : buffer.taken,
              state == State::Free ? buffer.changed : call,
              buffer.order != 0 ? buffer.order : ++seen_};
}

void QueueLedger::give_back(const Mention& call, const isa::AscendCNotice& notice, State state) {
    if (notice.tensor.buffer == 0) {
        if (Finding* finding = report(Fault::NoTensor, call, "it has no buffer")) {
            finding->message = fmt::format("`{}` is given {}, which no queue has handed out", call.mnemonic,
                                           tensor_named_at(call, 1));
            finding->fix = "pass the tensor that `AllocTensor` or `DeQue` returned";
        }
        return;
    }
    if (state == State::Queued && notice.depth > 0 && notice.count >= notice.depth) {
        if (Finding* finding = report(Fault::Full, call, "it takes the place of one that waits")) {
            finding->message = fmt::format("`EnQue` puts {} into {}, which is full: its depth is {}",
                                           tensor_named_at(call, 1), queue_named_at(call), notice.depth);
            finding->fix = "call `DeQue` first, or declare the queue deeper";
        }
    }
    const auto known = buffers_.find(notice.tensor.buffer);
    if (known == buffers_.end() || known->second.state == State::Plain) return;
    Buffer& buffer = known->second;
    if (Finding* finding = buffer.state == State::Free
                               ? report(Fault::NotHeld, call, "it is free already", buffer.changed.site)
                               : nullptr) {
        finding->message = fmt::format("`{}` is given {} after `FreeTensor` has freed it", call.mnemonic,
                                       tensor_named_at(call, 1));
        finding->locations.push_back(context_.cite.at(buffer.changed, "freed here"));
        finding->fix = "free each tensor once, after its last use";
    }
    if (buffer.state == State::Free) return;
    buffer.state = state;
    buffer.changed = call;
}

void QueueLedger::note_use(const Mention& call, const isa::TensorArgument& tensor) {
    const Buffer* buffer = buffer_of(tensor);
    if (buffer == nullptr || buffer->state != State::Free) return;
    if (Finding* finding = report(Fault::UsedWhenFree, call, "used here", buffer->changed.site)) {
        finding->message =
            fmt::format("`{}` uses {} after `FreeTensor` has given it back to {}", call.mnemonic,
                        tensor_named_at(call, tensor.place), queue_named_at(buffer->changed));
        finding->locations.push_back(context_.cite.at(buffer->changed, "freed here"));
        finding->notes.emplace_back(
            "the next `AllocTensor` waits only for what came before the `FreeTensor`");
        finding->fix = "call `FreeTensor` after the last use";
    }
}

void QueueLedger::report_none_free(const Mention& call, uint64_t queue, int64_t buffers) {
    Finding* finding = report(Fault::NoneFree, call, "it looks for a free buffer for ever");
    if (finding == nullptr) return;
    finding->message = fmt::format("`AllocTensor` hangs: {} of {} never freed",
                                   buffers == 1 ? "the buffer" : fmt::format("all {} buffers", buffers),
                                   queue_named_at(call) + (buffers == 1 ? " is" : " are"));
    for (const Buffer* buffer : buffers_in_use(queue)) {
        Location place =
            context_.cite.at(buffer->changed, buffer->state == State::Queued ? "it still waits in the queue"
                                                                             : "no `FreeTensor` follows");
        if (finding->locations.size() == 1 || finding->locations.back() != place)
            finding->locations.push_back(std::move(place));
    }
    finding->fix =
        "call `FreeTensor` after the tensor's last use, or give the queue more buffers in `InitBuffer`";
}

void QueueLedger::finish() {
    for (const Buffer* buffer : buffers_in_use(std::nullopt)) {
        Finding* finding = report(Fault::NeverFreed, buffer->changed, "no `FreeTensor` follows");
        if (finding == nullptr) continue;
        finding->severity = Severity::Warning;
        finding->message = fmt::format("a tensor of {} is never freed", queue_named_at(buffer->changed));
        finding->notes.emplace_back(
            "`AllocTensor` hangs once the queue has no buffer left, as it may on a larger input");
        finding->fix = "call `FreeTensor` after its last use, or take the memory from a `TBuf`";
    }
}

const QueueLedger::Buffer* QueueLedger::buffer_of(const isa::TensorArgument& tensor) const {
    const auto known = buffers_.find(tensor.buffer);
    return known != buffers_.end() ? &known->second : nullptr;
}

std::vector<const QueueLedger::Buffer*> QueueLedger::buffers_in_use(std::optional<uint64_t> queue) const {
    std::vector<const Buffer*> used;
    for (const auto& [handle, buffer] : buffers_) {
        if ((buffer.state == State::Held || buffer.state == State::Queued) &&
            buffer.queue == queue.value_or(buffer.queue))
            used.push_back(&buffer);
    }
    std::ranges::sort(used, {}, &Buffer::order);
    return used;
}

Finding* QueueLedger::report(Fault fault, const Mention& call, std::string label, isa::SiteId other) {
    Finding* reported = nullptr;
    context_.log.add({isa::rule::kQueueProtocol, call.site, other, static_cast<int64_t>(fault)},
                     [&](Finding& finding) {
                         finding.locations = {context_.cite.at(call, std::move(label))};
                         finding.notes = {fmt::format("first on {}", core_.name)};
                         reported = &finding;
                     });
    return reported;
}

std::string QueueLedger::queue_named_at(const Mention& call) const {
    const std::string name = context_.cite.written_operand(call, 0);
    return name.empty() ? "the queue" : fmt::format("queue `{}`", name);
}

std::string QueueLedger::tensor_named_at(const Mention& call, int place) const {
    const std::string name = context_.cite.written_operand(call, place);
    return name.empty() ? "a tensor" : fmt::format("`{}`", name);
}

}  // namespace aicsim::sim
