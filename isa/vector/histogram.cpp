// THISTOGRAM (dst, src, prefixes), one step of a radix select. Among the elements of a row whose higher bytes
// equal the prefixes, bin b counts those whose chosen byte is at most b.
#include <numeric>

#include "isa/numbers/values.hpp"
#include "isa/registry.hpp"
#include "isa/vector/routine.hpp"
#include "isa/vector/taint.hpp"

namespace aicsim::isa {
namespace {

constexpr int64_t kBins = 256;

// 16-bit rows have one prefix each. 32-bit rows share theirs, which stand in a column, highest byte first.
struct Histogram {
    Tile bins, src, prefixes;  // views
    int64_t byte;

    [[nodiscard]] Tile prefixes_of(int64_t row) const {
        if (src.type == Type::U32 || prefixes.is_empty()) return prefixes;
        return shifted(view(prefixes, 1, 1), row, 0);
    }
};

void count_row(const Memory& memory, const Histogram& h, int64_t row) {
    const Tile prefixes = h.prefixes_of(row);
    uint64_t prefix = 0;
    for (int64_t i = 0; i < prefixes.valid_rows; ++i)
        prefix = prefix << 8 | integer_at(memory, prefixes, i, 0);
    std::array<uint32_t, kBins> counts{};
    for (int64_t col = 0; col < h.src.valid_cols; ++col) {
        const uint64_t bits = load_element(h.src.type, memory.at(h.src, row, col)) >> 8 * h.byte;
        if (bits >> 8 == prefix) ++counts[bits % kBins];
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    memory.store(Space::Ub, h.bins.address_of(row, 0), counts);
}

void lower_histogram(Call& call) {
    const Tile dst = call.tile(0);
    const Tile src = call.tile(1);
    const Tile prefixes = call.tile(2);
    const auto byte = call.option<int64_t>("HistByte", 0);
    const auto only = [&](const Tile& tile, TypeSet types) {
        return require_type(call, tile, {types, types});
    };
    if (!require_vec_tiles(call) || !only(dst, {Type::U32}) || !only(src, {Type::U16, Type::U32}) ||
        !only(prefixes, {Type::U8}) || !require_row_major(call, dst) || !require_row_major(call, src) ||
        !require(call, byte < src.element_bytes(), "a byte that the elements of $1 have")) {
        return;
    }
    require(call, dst.cols == kBins || src.valid_rows <= 1, "256 columns in $0");
    const int64_t higher = src.element_bytes() - 1 - byte;
    const Histogram h{view(dst, src.valid_rows, kBins, kBins), view(src, src.valid_rows, src.valid_cols),
                      src.type == Type::U32 ? view(prefixes, higher, 1, prefixes.cols)
                                            : view(prefixes, src.valid_rows, higher, 1),
                      byte};
    require_rows_read_first(call, h.bins, h.src);

    Instruction instruction = vector_instruction(src.type);
    instruction.reads(h.src);
    element_aligned(instruction.reads(h.prefixes));
    instruction.writes(h.bins);
    const VectorPass bytes =
        pass_over(VectorUnit::Registers, VectorOp::ReduceRepeat, retyped(h.src, Type::U8), false);
    add_pass(instruction, {bytes.op, 2 * bytes.repeats});
    add_pass(instruction, {VectorOp::Add, 8 * bytes.repeats});
    instruction.execute = [h](const Memory& memory) {
        for (int64_t row = 0; row < h.bins.valid_rows; ++row) count_row(memory, h, row);
    };
    instruction.propagate = [h](const Memory&, Definedness& definedness) {
        for (int64_t row = 0; row < h.src.valid_rows; ++row) {
            Taint taint = taint_of_run(definedness, h.src, row, 0, h.src.valid_cols);
            const Tile used = h.prefixes_of(row);
            for (int64_t i = 0; i < used.valid_rows; ++i) taint = either(taint, definedness.of(used, i, 0));
            definedness.mark(Space::Ub, h.bins.address_of(row, 0), row_bytes(h.bins), taint);
        }
    };
    call.emit(std::move(instruction));
}

const Registration kRegistered{
    {"THISTOGRAM", lower_histogram, Lowering::Kind::Instruction, Lowering::Targets::A5}};

}  // namespace
}  // namespace aicsim::isa
