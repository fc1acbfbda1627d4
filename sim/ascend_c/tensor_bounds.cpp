#include "sim/ascend_c/tensor_bounds.hpp"

#include <fmt/format.h>

namespace aicsim::sim {
namespace {

// It lies before the tensor's start if an index has led past the end of the tensor's parent.
int64_t end_of(const isa::TensorArgument& tensor) {
    return int64_t{tensor.address} + static_cast<int32_t>(tensor.bytes);
}

// Memory is handed out in whole blocks.
int64_t end_of_blocks(const isa::TensorArgument& tensor) {
    return isa::round_up<int64_t>(std::max<int64_t>(end_of(tensor), 0), isa::kBlockBytes);
}

}  // namespace

void drop_rest_of_repeat(isa::Access& access, const isa::TensorArgument& tensor) {
    const auto begin = static_cast<int64_t>(access.region.begin());
    const int64_t rest = static_cast<int64_t>(access.region.end()) - end_of_blocks(tensor);
    if (rest > 0 && rest < int64_t{isa::kRepeatBytes} && begin < end_of_blocks(tensor) &&
        access.region.run_count() == 1)
        access.region = isa::Region(tensor.space, begin, end_of_blocks(tensor) - begin);
}

// Arguments may overlap. Then an access is taken for the one that holds it, and a write for the first, which
// is the result.
const isa::TensorArgument* tensor_of(const isa::Access& access,
                                     std::span<const isa::TensorArgument> arguments) {
    const auto begin = static_cast<int64_t>(access.region.begin());
    const auto merit = [&](const isa::TensorArgument& tensor) {
        return std::tuple(static_cast<int64_t>(access.region.end()) <= end_of(tensor), tensor.address,
                          access.writes() ? -tensor.place : tensor.place);
    };
    const isa::TensorArgument* best = nullptr;
    for (const isa::TensorArgument& tensor : arguments) {
        const bool starts_inside =
            begin == tensor.address || (begin > tensor.address && begin < end_of(tensor));
        if (tensor.space == access.region.space() && starts_inside &&
            (best == nullptr || merit(tensor) > merit(*best)))
            best = &tensor;
    }
    return best;
}

void check_bounds(CheckContext& context, const models::CoreView& core, const isa::Instruction& instruction,
                  const isa::Access& access, const isa::TensorArgument& tensor, const QueueLedger& queues) {
    const auto end = static_cast<int64_t>(access.region.end());
    if (access.region.empty() || end <= end_of_blocks(tensor)) return;
    const QueueLedger::Buffer* buffer = queues.buffer_of(tensor);
    // A tensor that was placed by hand need not have been given a size.
    if (buffer == nullptr && tensor.bytes == 0) return;
    // Past the memory itself is a finding of its own.
    if (access.region.end() > context.target.capacity[isa::index_of(tensor.space)]) return;
    const bool stays_in_buffer = buffer != nullptr && end <= int64_t{buffer->address} + buffer->bytes;
    const int variant = (access.writes() ? 2 : 0) + (stays_in_buffer ? 1 : 0);
    context.log.add(
        {isa::rule::kOutOfBounds, instruction.site, 0, 1000 + 4 * tensor.place + variant},
        [&](Finding& finding) {
            const Citations& cite = context.cite;
            finding.message =
                fmt::format("{} {} {} bytes past the end of {}", Citations::instruction(instruction),
                            access.writes() ? "writes" : "reads", end - end_of(tensor),
                            cite.operand(instruction, tensor.place, access.region));
            finding.locations = {
                cite.at(instruction, cite.access(instruction.pipe, access.writes(), access.region))};
            finding.notes = {fmt::format("the tensor ends at {:#x}; first on {}", end_of(tensor), core.name)};
            if (buffer != nullptr)
                finding.locations.push_back(
                    cite.at(buffer->taken, fmt::format("its buffer holds {} bytes", buffer->bytes)));
            finding.fix = buffer != nullptr && !stays_in_buffer
                              ? "lower the count or the offset, or ask for a larger buffer in `InitBuffer`"
                              : "lower the count or the offset, or make the tensor larger";
            // The cube works in whole fractals, which a tensor that was placed by hand need not declare.
            const bool is_padding = buffer == nullptr && tensor.space != isa::Space::Ub;
            if (!stays_in_buffer && !is_padding) return;
            finding.severity = Severity::Warning;
            finding.relied_on = is_padding
                                    ? "a tensor of the cube that was placed by hand is used past its size"
                                    : "a tensor is used past its size, within its buffer";
        });
}

}  // namespace aicsim::sim
