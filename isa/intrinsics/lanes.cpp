#include "isa/intrinsics/lanes.hpp"

#include "isa/control/registers.hpp"

namespace aicsim::isa {
namespace {

Sweep sweep_of_bits(const Registers& registers, int64_t width, int64_t repeats) {
    Sweep sweep{0, repeats, {}};
    for (int64_t lane = 0; lane < width; ++lane) {
        const uint64_t word = lane < 64 ? registers.mask_low : registers.mask_high;
        if ((word >> lane % 64 & 1U) == 0) continue;
        const bool continues =
            !sweep.runs.empty() && sweep.runs.back().first + sweep.runs.back().count == lane;
        if (!continues) sweep.runs.push_back({lane, 0});
        ++sweep.runs.back().count;
    }
    return sweep;
}

// The bytes of the run's lanes in a RepeatBuffer.
std::pair<int64_t, int64_t> byte_range(const Strided& operand, const LaneRun& run) {
    return {operand.bytes_before(run.first),
            divide_up<int64_t>((run.first + run.count) * bits_of(operand.place.type), 8)};
}

int64_t offset_of_byte(const Strided& operand, int64_t repeat, int64_t byte) {
    return repeat * operand.repeat_step + byte / kBlock * operand.block_step + byte % kBlock;
}

// Calls visit(in_memory, byte_in_buffer, bytes) for each piece that is adjacent in both.
template <class Visit>
void for_each_piece(const Strided& operand, const Memory& memory, int64_t repeat, const Sweep& sweep,
                    Visit visit) {
    for (const LaneRun& run : sweep.runs) {
        for (auto [at, end] = byte_range(operand, run); at < end;) {
            const int64_t next = operand.block_step == kBlock ? end : std::min(end, round_up(at + 1, kBlock));
            visit(memory.at(Space::Ub, operand.place.plus(offset_of_byte(operand, repeat, at)).address), at,
                  next - at);
            at = next;
        }
    }
}

}  // namespace

Lanes Lanes::masked(const Call& call, Type widest, int64_t repeats) {
    if (size_of(widest) < 2) call.unsupported("on 8-bit elements");
    const auto width = static_cast<int64_t>(kRepeatBytes / size_of(widest));
    const auto& registers = call.core().peek<Registers>();
    if (!registers.counts_elements()) return {width, {sweep_of_bits(registers, width, repeats)}};
    const int64_t count = bit_field(registers.mask_low, 0, 32);
    Lanes lanes = all(width, count / width);
    if (count % width != 0) lanes.sweeps.push_back({count / width, 1, {{0, count % width}}});
    return lanes;
}

Strided Strided::of(const Call& call, size_t pointer, size_t block, size_t repeat, int bits) {
    return {pointee(call, pointer, Space::Ub), field(call, block, bits) * kBlock,
            field(call, repeat, bits) * kBlock};
}

uint64_t Strided::address_of(int64_t repeat, int64_t lane) const {
    return place.plus(offset_of_byte(*this, repeat, bytes_before(lane))).address;
}

void Strided::declare(Instruction& instruction, const Lanes& lanes, Access::Kind kind) const {
    for (const Sweep& sweep : lanes.sweeps) {
        const auto add = [&](int64_t first, int64_t bytes, int64_t blocks) {
            const Region piece = place.run(offset_of_byte(*this, sweep.first_repeat, first), bytes);
            place.declare(instruction,
                          piece.repeated(blocks, block_step).repeated(sweep.repeats, repeat_step), kind);
        };
        for (const LaneRun& run : sweep.runs) {
            const auto [first, end] = byte_range(*this, run);
            const int64_t body = block_step == kBlock ? end : std::min(end, round_up(first, kBlock));
            const int64_t blocks = (end - body) / kBlock;
            add(first, body - first, 1);
            add(body, kBlock, blocks);
            add(body + blocks * kBlock, (end - body) % kBlock, 1);
        }
    }
}

void Strided::load(const Memory& memory, int64_t repeat, const Sweep& sweep, RepeatBuffer& buffer) const {
    for_each_piece(*this, memory, repeat, sweep, [&](const std::byte* piece, int64_t at, int64_t bytes) {
        std::copy_n(piece, bytes, buffer.begin() + at);
    });
}

void Strided::store(const Memory& memory, int64_t repeat, const Sweep& sweep,
                    const RepeatBuffer& buffer) const {
    for_each_piece(*this, memory, repeat, sweep, [&](std::byte* piece, int64_t at, int64_t bytes) {
        std::copy_n(buffer.begin() + at, bytes, piece);
    });
}

Instruction vector_intrinsic(VectorOp op, Type type, int64_t repeats) {
    return {.pipe = Pipe::V, .work = VectorWork{type, {{op, static_cast<uint32_t>(repeats)}}}};
}

}  // namespace aicsim::isa
