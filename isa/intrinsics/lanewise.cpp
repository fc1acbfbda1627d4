#include "isa/intrinsics/lanewise.hpp"

#include "isa/control/registers.hpp"
#include "isa/vector/mask_use.hpp"

namespace aicsim::isa {
namespace {

// As many repeats as make a result safe to use without a barrier.
constexpr int64_t kReadAhead = 16;

void compute(const Lanewise& form, const Lanes& lanes, const Kernel& kernel, const Memory& memory) {
    std::array<RepeatBuffer, kMostInputs> buffers{};
    std::array<RepeatBuffer, kReadAhead> results;
    const bool stores_last = form.reads_ahead && lanes.repeats() <= kReadAhead;
    Inputs sources{Source::constant(0), Source::constant(0), Source::constant(0)};
    lanes.for_each_repeat([&](int64_t repeat, const Sweep& sweep) {
        for (size_t i = 0; i < form.inputs.size(); ++i) {
            const Lanewise::Input& input = form.inputs[i];
            if (input.stream) input.stream->load(memory, repeat, sweep, buffers.at(i));
            sources.at(i) = input.stream ? Source(buffers.at(i).data()) : Source::constant(input.bits);
        }
        kernel(results.at(stores_last ? repeat : 0).data(), sources, static_cast<size_t>(lanes.width));
        if (!stores_last) form.dst.store(memory, repeat, sweep, results[0]);
    });
    if (!stores_last) return;
    lanes.for_each_repeat([&](int64_t repeat, const Sweep& sweep) {
        form.dst.store(memory, repeat, sweep, results.at(repeat));
    });
}

void propagate_bytes(const Lanewise& form, int64_t repeat, int64_t lane, Definedness& definedness) {
    for (uint64_t byte = 0; byte < size_of(form.dst.place.type); ++byte) {
        Taint taint = 0;
        for (const Lanewise::Input& input : form.inputs)
            taint =
                either(taint, definedness.of(Space::Ub, input.stream->address_of(repeat, lane) + byte, 1));
        if (taint != 0) definedness.mark(Space::Ub, form.dst.address_of(repeat, lane) + byte, 1, taint);
    }
}

void propagate(const Lanewise& form, const Lanes& lanes, Definedness& definedness) {
    if (form.dependence == Lanewise::Dependence::None) return;
    lanes.for_each_lane([&](int64_t repeat, int64_t lane) {
        if (form.dependence == Lanewise::Dependence::Byte)
            return propagate_bytes(form, repeat, lane, definedness);
        Taint taint = 0;
        for (const Lanewise::Input& input : form.inputs) {
            if (input.stream) taint = either(taint, input.stream->taint(definedness, repeat, lane));
        }
        form.dst.mark(definedness, repeat, lane, taint);
    });
}

}  // namespace

Lanewise Lanewise::unary(const Call& call, size_t scalars) {
    const size_t count = 2 + scalars;
    return {Strided::of(call, 0, count + 1, count + 3, 16),
            {{Strided::of(call, 1, count + 2, count + 4, 16)}},
            field(call, count, 8)};
}

Lanewise Lanewise::binary(const Call& call) {
    return {Strided::of(call, 0, 4, 7, 8),
            {{Strided::of(call, 1, 5, 8, 8)}, {Strided::of(call, 2, 6, 9, 8)}},
            field(call, 3, 8)};
}

Lanes Lanewise::lanes(const Call& call) const {
    Type widest = dst.place.type;
    for (const Input& input : inputs) {
        if (input.stream && size_of(input.stream->place.type) > size_of(widest))
            widest = input.stream->place.type;
    }
    return Lanes::masked(call, widest, repeats);
}

void Lanewise::emit(const Call& call, VectorOp cost, Kernel kernel) const {
    const Lanes active = lanes(call);
    if (active.repeats() == 0 && call.core().peek<Registers>().counts_elements())
        check_empty_operand(call, 0, dst.place.address, Severity::Error);
    Instruction instruction = vector_intrinsic(cost, dst.place.type, active.repeats());
    for (const Input& input : inputs) {
        if (input.stream) input.stream->declare(instruction, active, Access::Kind::Read);
    }
    dst.declare(instruction, active, Access::Kind::Write);
    instruction.execute = [*this, active, kernel = std::move(kernel)](const Memory& memory) {
        compute(*this, active, kernel, memory);
    };
    instruction.propagate = [*this, active](const Memory&, Definedness& definedness) {
        propagate(*this, active, definedness);
    };
    call.emit(std::move(instruction));
}

}  // namespace aicsim::isa
