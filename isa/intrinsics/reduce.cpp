// a2a3's reductions of each repeat, each block or each pair of lanes.
#include "aicsim/device_options.hpp"
#include "isa/intrinsics/lanes.hpp"
#include "isa/intrinsics/status.hpp"
#include "isa/vector/reduction_order.hpp"
#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

// A group with all its lanes masked gives no result.
Lanes groups_of(Lanes lanes, int64_t group) {
    lanes.width /= group;
    for (Sweep& sweep : lanes.sweeps) {
        for (LaneRun& run : sweep.runs) {
            run = {run.first / group, divide_up(run.first + run.count, group) - run.first / group};
        }
        const auto same = [](const LaneRun& a, const LaneRun& b) {
            return a.first == b.first && a.count == b.count;
        };
        sweep.runs.erase(std::unique(sweep.runs.begin(), sweep.runs.end(), same), sweep.runs.end());
    }
    return lanes;
}

struct Reduction {
    BinaryOp op;
    Strided src;
    Lanes lanes;
    int64_t group;
    // Either may be absent, for a whole repeat's extreme.
    std::optional<Strided> values;
    std::optional<Strided> indices;

    StatusRegister::Slot extreme;  // of all repeats: its index, above its bits

    [[nodiscard]] Type type() const { return src.place.type; }

    [[nodiscard]] Values reduce(const Memory& memory, int64_t repeat, const Sweep& sweep,
                                RepeatBuffer& buffer) const {
        const uint64_t identity = op == BinaryOp::Add       ? 0
                                  : op == BinaryOp::Maximum ? lowest_value(type())
                                                            : highest_value(type());
        fill_run(type(), buffer.data(), identity, static_cast<size_t>(lanes.width));
        src.load(memory, repeat, sweep, buffer);
        Memory scratch;
        scratch.attach(Space::Ub, buffer.data());
        const Tile rows = view(Tile{{.space = Space::Ub, .type = type()}}, lanes.width / group, group, group);
        return group == 2 ? add_adjacent_pairs(scratch, rows)
                          : reduce_each_row(scratch, rows, op, RowOrder::TreePerRepeat);
    }

    [[nodiscard]] uint64_t first_lane_with(const Sweep& sweep, const RepeatBuffer& buffer,
                                           const Values& best) const {
        const double wanted = decode_number(type(), load_element(type(), best.data()));
        for (const LaneRun& run : sweep.runs) {
            for (auto lane = static_cast<size_t>(run.first);
                 lane < static_cast<size_t>(run.first + run.count); ++lane) {
                const double value = decode_number(type(), load_element(type(), buffer.data(), lane));
                if (value == wanted || value != value) return lane;
            }
        }
        return 0;
    }

    void keep_extreme(uint64_t index, const Values& value) const {
        const uint64_t bits = load_element(type(), value.data());
        const uint64_t best = extreme->value_or(bits) & UINT32_MAX;
        if (!*extreme || combine_values(op, type(), best, bits) != best) *extreme = index << 32U | bits;
    }

    void execute(const Memory& memory) const {
        const Lanes groups = groups_of(lanes, group);
        lanes.for_each_repeat([&](int64_t repeat, const Sweep& sweep) {
            const Sweep& written = groups.sweeps[&sweep - lanes.sweeps.data()];
            RepeatBuffer buffer;
            RepeatBuffer results{};
            const Values reduced = reduce(memory, repeat, sweep, buffer);
            std::ranges::copy(reduced, results.begin());
            if (values) values->store(memory, repeat, written, results);
            if (extreme)
                keep_extreme(repeat * lanes.width + first_lane_with(sweep, buffer, reduced), reduced);
            if (!indices) return;
            store_element(indices->place.type, results.data(), 0, first_lane_with(sweep, buffer, reduced));
            indices->store(memory, repeat, written, results);
        });
    }

    void propagate(Definedness& definedness) const {
        lanes.for_each_lane([&](int64_t repeat, int64_t lane) {
            const Taint taint = src.taint(definedness, repeat, lane);
            if (values) values->mark(definedness, repeat, lane / group, taint);
            if (indices) indices->mark(definedness, repeat, 0, taint);
        });
    }

    void emit(const Call& call, VectorOp cost) const {
        Instruction instruction = vector_intrinsic(cost, type(), lanes.repeats());
        src.declare(instruction, lanes, Access::Kind::Read);
        for (const auto& result : {values, indices}) {
            if (result) result->declare(instruction, groups_of(lanes, group), Access::Kind::Write);
        }
        instruction.execute = [*this](const Memory& memory) { execute(memory); };
        instruction.propagate = [*this](const Memory&, Definedness& definedness) { propagate(definedness); };
        call.emit(std::move(instruction));
    }
};

// (dst, src, repeats, dst's repeat stride, src's block stride, src's repeat stride). A `group` of 0 bytes is
// a pair of lanes.
Reduction reduction_of(const Call& call, BinaryOp op, uint64_t group_bytes) {
    const Strided src = Strided::of(call, 1, 4, 5, 16);
    const auto group = static_cast<int64_t>(group_bytes == 0 ? 2 : group_bytes / size_of(src.place.type));
    return {op, src, Lanes::masked(call, src.place.type, field(call, 2, 8)), group};
}

// dst's stride counts the results of one repeat, which take `bytes` bytes.
Strided results_at(const Call& call, Type type, int64_t bytes, int64_t offset = 0) {
    Place place = with_type(pointee(call, 0, Space::Ub), type).plus(offset);
    place.alignment = static_cast<uint16_t>(offset != 0 ? 1 : std::min<int64_t>(bytes, kBlockBytes));
    return {place, kBlockBytes, field(call, 3, 16) * bytes};
}

void emit_values(const Call& call, Reduction reduction, VectorOp cost) {
    reduction.values =
        results_at(call, reduction.type(), static_cast<int64_t>(kRepeatBytes) / reduction.group);
    reduction.emit(call, cost);
}

template <BinaryOp kOp, uint64_t kGroupBytes>
void reduce_groups(Call& call) {
    expect_operands(call, 6);
    emit_values(call, reduction_of(call, kOp, kGroupBytes), VectorOp::ReduceBlock);
}

struct Accumulator : StatusRegister {};

// The sums of the repeats are added up in order, and dst is left alone.
void sum_into_accumulator(Call& call) {
    const Reduction reduction = reduction_of(call, BinaryOp::Add, kRepeatBytes);
    Instruction instruction =
        vector_intrinsic(VectorOp::ReduceRepeat, reduction.type(), reduction.lanes.repeats());
    reduction.src.declare(instruction, reduction.lanes, Access::Kind::Read);
    // It adds no access, but this is how an instruction says that the scalar unit needs its values.
    instruction.add_indexed_accesses = [reduction, total = call.core().state<Accumulator>().renew()](
                                           const Memory& memory, Instruction&) {
        uint64_t sum = 0;
        reduction.lanes.for_each_repeat([&](int64_t repeat, const Sweep& sweep) {
            RepeatBuffer buffer;
            const Values reduced = reduction.reduce(memory, repeat, sweep, buffer);
            sum = combine_values(BinaryOp::Add, reduction.type(), sum,
                                 load_element(reduction.type(), reduced.data()));
        });
        *total = sum;
    };
    call.emit(std::move(instruction));
}

void sum_repeats(Call& call) {
    expect_operands(call, 7);
    if (field(call, 6, 1) != 0) return sum_into_accumulator(call);
    emit_values(call, reduction_of(call, BinaryOp::Add, kRepeatBytes), VectorOp::ReduceRepeat);
}

struct Extreme : StatusRegister {};

template <BinaryOp kOp>
void find_extremes(Call& call) {
    expect_operands(call, 7);
    Reduction reduction = reduction_of(call, kOp, kRepeatBytes);
    reduction.extreme = call.core().state<Extreme>().renew();
    const int64_t order = field(call, 6, 2);
    if (order == ONLY_VALUE) return emit_values(call, reduction, VectorOp::ReduceRepeat);
    const auto size = static_cast<int64_t>(size_of(reduction.type()));
    if (order == ONLY_INDEX) {
        reduction.indices = results_at(call, Type::U32, sizeof(uint32_t));
    } else {
        reduction.values = results_at(call, reduction.type(), 2 * size, order == VALUE_INDEX ? 0 : size);
        reduction.indices =
            results_at(call, size == 2 ? Type::U16 : Type::U32, 2 * size, order == VALUE_INDEX ? size : 0);
    }
    reduction.emit(call, VectorOp::ReduceRepeat);
}

const Registration kRegistered{
    on_a2a3("vcadd", sum_repeats),
    on_a2a3(
        "get_acc_val", [](Call& call) { call.core().state<Accumulator>().read(call); },
        Lowering::Kind::Query),
    on_a2a3(
        "get_max_min_cnt", [](Call& call) { call.core().state<Extreme>().read(call); },
        Lowering::Kind::Query),
    on_a2a3("vcmax", find_extremes<BinaryOp::Maximum>),
    on_a2a3("vcmin", find_extremes<BinaryOp::Minimum>),
    on_a2a3("vcgadd", reduce_groups<BinaryOp::Add, kBlockBytes>),
    on_a2a3("vcgmax", reduce_groups<BinaryOp::Maximum, kBlockBytes>),
    on_a2a3("vcgmin", reduce_groups<BinaryOp::Minimum, kBlockBytes>),
    on_a2a3("vcpadd", reduce_groups<BinaryOp::Add, 0>),
};

}  // namespace
}  // namespace aicsim::isa
