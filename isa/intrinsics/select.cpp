// a2a3's comparisons, which give a bit for each lane, and the selection by such bits.
#include <memory>

#include "isa/intrinsics/lanewise.hpp"
#include "isa/vector/elementwise/mask.hpp"

namespace aicsim::isa {
namespace {

using pto::CmpMode;
using Bits = std::array<std::byte, 16>;

// CMPMASK. V itself reads and writes it, so only a running instruction may look inside.
struct CompareRegister {
    std::shared_ptr<Bits> bits = std::make_shared<Bits>();
};

std::shared_ptr<Bits> compare_register(const Call& call) {
    return call.core().state<CompareRegister>().bits;
}

// The bits of successive repeats follow each other in UB.
Region bits_region(const Place& place, const Lanes& lanes) {
    const Sweep& last = lanes.sweeps.back();
    const int64_t used = last.runs.empty() ? 0 : last.runs.back().first + last.runs.back().count;
    return place.run(
        0, lanes.repeats() == 0 ? 0 : divide_up<int64_t>((lanes.repeats() - 1) * lanes.width + used, 8));
}

struct Comparison {
    CmpMode mode;
    Strided left;
    Lanewise::Input right;
    Lanes lanes;

    [[nodiscard]] Instruction instruction() const {
        Instruction made = vector_intrinsic(VectorOp::Compare, left.place.type, lanes.repeats());
        left.declare(made, lanes, Access::Kind::Read);
        if (right.stream) right.stream->declare(made, lanes, Access::Kind::Read);
        return made;
    }

    [[nodiscard]] Bits results(const Memory& memory, int64_t repeat, const Sweep& sweep) const {
        RepeatBuffer a{};
        RepeatBuffer b{};
        Bits bits{};
        left.load(memory, repeat, sweep, a);
        if (right.stream) right.stream->load(memory, repeat, sweep, b);
        compare_into_mask(mode, left.place.type, bits.data(), a.data(),
                          right.stream ? Source(b.data()) : Source::constant(right.bits),
                          static_cast<size_t>(lanes.width));
        return bits;
    }

    // A byte of results is undefined only if all eight are, as for TCMP.
    [[nodiscard]] Taint taint_of_byte(Definedness& definedness, int64_t repeat, int64_t byte) const {
        Taint taint = 0;
        for (int64_t lane = 8 * byte; lane < 8 * byte + 8; ++lane) {
            taint = either(left.taint(definedness, repeat, lane),
                           right.stream ? right.stream->taint(definedness, repeat, lane) : 0);
            if (taint == 0) break;
        }
        return taint;
    }
};

// It takes whole repeats, whatever the mask.
void compare_to_memory(const Call& call, CmpMode mode, const Lanewise& form) {
    const Lanes masked = form.lanes(call);
    const Comparison comparison{mode, *form.inputs[0].stream, form.inputs[1],
                                Lanes::all(masked.width, masked.repeats())};
    Place to = form.dst.place;
    to.alignment = static_cast<uint16_t>(masked.width / 8);
    const int64_t bytes = masked.width / 8;

    Instruction instruction = comparison.instruction();
    to.declare(instruction, bits_region(to, comparison.lanes), Access::Kind::Write);
    instruction.execute = [=](const Memory& memory) {
        comparison.lanes.for_each_repeat([&](int64_t repeat, const Sweep& sweep) {
            std::copy_n(comparison.results(memory, repeat, sweep).begin(), bytes,
                        memory.at(Space::Ub, to.plus(repeat * bytes).address));
        });
    };
    instruction.propagate = [=](const Memory&, Definedness& definedness) {
        for (int64_t byte = 0; byte < comparison.lanes.repeats() * bytes; ++byte) {
            const Taint taint = comparison.taint_of_byte(definedness, byte / bytes, byte % bytes);
            if (taint != 0) definedness.mark(Space::Ub, to.plus(byte).address, 1, taint);
        }
    };
    call.emit(std::move(instruction));
}

template <CmpMode kMode>
void compare_vectors(Call& call) {
    expect_operands(call, 10);
    compare_to_memory(call, kMode, Lanewise::binary(call));
}

template <CmpMode kMode>
void compare_with_scalar(Call& call) {
    expect_operands(call, 8);
    Lanewise form = Lanewise::unary(call, 1);
    form.inputs.push_back({.bits = scalar_as(form.source_type(), call.scalar(2))});
    compare_to_memory(call, kMode, form);
}

template <CmpMode kMode>
void compare_to_register(Call& call) {
    expect_operands(call, 9);
    const Strided left = Strided::of(call, 0, 4, 7, 8);
    const Comparison comparison{kMode,
                                left,
                                {Strided::of(call, 1, 5, 8, 8)},
                                Lanes::masked(call, left.place.type, field(call, 2, 8))};
    Instruction instruction = comparison.instruction();
    instruction.execute = [comparison, bits = compare_register(call)](const Memory& memory) {
        comparison.lanes.for_each_repeat(
            [&](int64_t repeat, const Sweep& sweep) { *bits = comparison.results(memory, repeat, sweep); });
    };
    call.emit(std::move(instruction));
}

template <Access::Kind kInMemory>
void move_register(Call& call) {
    expect_operands(call, 1);
    Place place = pointee(call, 0, Space::Ub);
    place.alignment = kMaskAlignment;
    Instruction instruction = vector_intrinsic(VectorOp::Copy, Type::U16, 1);
    place.declare(instruction, place.run(0, sizeof(Bits)), kInMemory);
    instruction.execute = [place, bits = compare_register(call)](const Memory& memory) {
        std::byte* bytes = memory.at(Space::Ub, place.address);
        if (kInMemory == Access::Kind::Read) {
            std::copy_n(bytes, bits->size(), bits->begin());
        } else {
            std::ranges::copy(*bits, bytes);
        }
    };
    call.emit(std::move(instruction));
}

struct Selection {
    // What the register holds: the bits of every repeat, the second value, or the address of the bits.
    enum class Mode : uint8_t { Results, Scalar, Address };

    Mode mode;
    Strided dst, first, second;
    Lanes lanes;
    std::shared_ptr<Bits> held;

    [[nodiscard]] Place bits_place() const {
        Place place = mode == Mode::Scalar
                          ? second.place
                          : place_at(Space::Ub, load_element(Type::U32, held->data()), Type::U8);
        place.alignment = 1;
        return place;
    }

    [[nodiscard]] uint64_t address_of_bit(int64_t repeat, int64_t lane) const {
        return bits_place().plus((repeat * lanes.width + lane) / 8).address;
    }

    [[nodiscard]] bool takes_first(const Memory& memory, int64_t repeat, int64_t lane) const {
        const std::byte bits =
            mode == Mode::Results ? held->at(lane / 8) : *memory.at(Space::Ub, address_of_bit(repeat, lane));
        return (bits >> lane % 8 & std::byte{1}) != std::byte{0};
    }

    void execute(const Memory& memory) const {
        lanes.for_each_lane([&](int64_t repeat, int64_t lane) {
            const bool is_first = takes_first(memory, repeat, lane);
            const std::byte* value =
                !is_first && mode == Mode::Scalar
                    ? held->data()
                    : memory.at(Space::Ub, (is_first ? first : second).address_of(repeat, lane));
            std::memmove(memory.at(Space::Ub, dst.address_of(repeat, lane)), value, size_of(dst.place.type));
        });
    }

    void propagate(const Memory& memory, Definedness& definedness) const {
        lanes.for_each_lane([&](int64_t repeat, int64_t lane) {
            Taint taint =
                mode == Mode::Results ? 0 : definedness.of(Space::Ub, address_of_bit(repeat, lane), 1);
            if (takes_first(memory, repeat, lane)) {
                taint = either(taint, first.taint(definedness, repeat, lane));
            } else if (mode != Mode::Scalar) {
                taint = either(taint, second.taint(definedness, repeat, lane));
            }
            dst.mark(definedness, repeat, lane, taint);
        });
    }
};

void select(Call& call) {
    using Mode = Selection::Mode;
    const bool has_mode = call.operands().size() == 11;
    if (!has_mode) expect_operands(call, 10);
    const auto mode = static_cast<Mode>(has_mode ? field(call, 10, 2) : 0);
    if (mode > Mode::Address) call.unsupported("in this mode");
    const Lanewise form = Lanewise::binary(call);
    const Selection selection{mode,
                              form.dst,
                              *form.inputs[0].stream,
                              *form.inputs[1].stream,
                              Lanes::masked(call, form.dst.place.type, form.repeats),
                              compare_register(call)};

    Instruction instruction =
        vector_intrinsic(VectorOp::Select, form.dst.place.type, selection.lanes.repeats());
    const auto declare_bits = [selection](Instruction& self) {
        const Place bits = selection.bits_place();
        bits.declare(self, bits_region(bits, selection.lanes), Access::Kind::Read);
    };
    selection.first.declare(instruction, selection.lanes, Access::Kind::Read);
    if (mode == Mode::Scalar) {
        declare_bits(instruction);
    } else {
        selection.second.declare(instruction, selection.lanes, Access::Kind::Read);
    }
    if (mode == Mode::Address)
        instruction.add_indexed_accesses = [declare_bits](const Memory&, Instruction& self) {
            declare_bits(self);
        };
    selection.dst.declare(instruction, selection.lanes, Access::Kind::Write);
    instruction.execute = [selection](const Memory& memory) { selection.execute(memory); };
    instruction.propagate = [selection](const Memory& memory, Definedness& state) {
        selection.propagate(memory, state);
    };
    call.emit(std::move(instruction));
}

#define AICSIM_COMPARISONS(suffix, mode)                          \
    on_a2a3("vcmp_" suffix, compare_to_register<CmpMode::mode>),  \
        on_a2a3("vcmpv_" suffix, compare_vectors<CmpMode::mode>), \
        on_a2a3("vcmpvs_" suffix, compare_with_scalar<CmpMode::mode>)

const Registration kRegistered{
    AICSIM_COMPARISONS("eq", EQ),
    AICSIM_COMPARISONS("ne", NE),
    AICSIM_COMPARISONS("lt", LT),
    AICSIM_COMPARISONS("le", LE),
    AICSIM_COMPARISONS("gt", GT),
    AICSIM_COMPARISONS("ge", GE),
    on_a2a3("set_cmpmask", move_register<Access::Kind::Read>),
    on_a2a3("get_cmpmask", move_register<Access::Kind::Write>),
    on_a2a3("vsel", select),
};

}  // namespace
}  // namespace aicsim::isa
