#include "isa/vector/reduction_order.hpp"

#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

using SplitHalves = uint16_t __attribute__((vector_size(16)));
using SplitWords = uint32_t __attribute__((vector_size(16)));

// Parts the even elements from the odd ones, in as many whole vectors as `bytes` of each hold. Returns their
// bytes.
template <class Vector, size_t... kLane>
size_t split_vectors(const std::byte* pairs, std::byte* left, std::byte* right, size_t bytes,
                     std::index_sequence<kLane...> /*lanes*/) {
    size_t at = 0;
    for (; at + sizeof(Vector) <= bytes; at += sizeof(Vector)) {
        Vector low;
        Vector high;
        std::memcpy(&low, pairs + 2 * at, sizeof low);
        std::memcpy(&high, pairs + 2 * at + sizeof low, sizeof high);
        const Vector even = __builtin_shufflevector(low, high, (2 * kLane)...);
        const Vector odd = __builtin_shufflevector(low, high, (2 * kLane + 1)...);
        std::memcpy(left + at, &even, sizeof even);
        std::memcpy(right + at, &odd, sizeof odd);
    }
    return at;
}

void split_pairs(const std::byte* pairs, std::byte* left, std::byte* right, size_t bytes, size_t unit) {
    size_t at = 0;
    if (unit == 4) at = split_vectors<SplitWords>(pairs, left, right, bytes, std::make_index_sequence<4>());
    if (unit == 2) at = split_vectors<SplitHalves>(pairs, left, right, bytes, std::make_index_sequence<8>());
    for (; at < bytes; at += unit) {
        std::memcpy(left + at, pairs + 2 * at, unit);
        std::memcpy(right + at, pairs + 2 * at + unit, unit);
    }
}

// Works on all rows at once, so that the arithmetic runs on long runs.
class Reducer {
public:
    Reducer(const Memory& memory, const Tile& src, BinaryOp op) : memory_(memory), src_(src), op_(op) {}

    // `width` columns of every row. Those past the valid ones hold the operation's identity.
    [[nodiscard]] Values columns(int64_t first, int64_t width) const {
        const int64_t size = src_.element_bytes();
        const int64_t valid = std::min(width, src_.valid_cols - first);
        Values values(src_.valid_rows * width * size);
        if (valid < width) fill_run(src_.type, values.data(), identity(), src_.valid_rows * width);
        for (int64_t row = 0; row < src_.valid_rows && valid > 0; ++row) {
            std::memcpy(&values[row * width * size], memory_.at(src_, row, first), valid * size);
        }
        return values;
    }

    [[nodiscard]] Values row(int64_t index) const {
        const std::byte* first = memory_.at(src_, index, 0);
        return {first, first + row_bytes(src_)};
    }

    void fold(Values& total, const Values& next) const {
        combine(op_, src_.type, total.data(), total.data(), next.data(), total.size() / size_of(src_.type));
    }

    // Combines each group of `unit` elements with the next group, lane by lane.
    [[nodiscard]] Values halved(const Values& values, int64_t unit = 1) const {
        Values left(values.size() / 2);
        Values right(left.size());
        split_pairs(values.data(), left.data(), right.data(), left.size(), unit * src_.element_bytes());
        fold(left, right);
        return left;
    }

    // One value for each `width` adjacent ones.
    [[nodiscard]] Values tree(Values values, int64_t width) const {
        for (; width > 1; width /= 2) values = halved(values);
        return values;
    }

    [[nodiscard]] Values lane_totals(int64_t lanes) const {
        Values total = columns(0, lanes);
        for (int64_t col = lanes; col < src_.valid_cols; col += lanes) fold(total, columns(col, lanes));
        return total;
    }

    // One level of a tree over whole partial results.
    [[nodiscard]] std::vector<Values> paired(std::vector<Values> parts, bool odd_to_first) const {
        if (parts.size() == 1) return parts;
        std::vector<Values> results;
        for (size_t i = 0; i + 1 < parts.size(); i += 2) {
            fold(results.emplace_back(std::move(parts[i])), parts[i + 1]);
        }
        if (parts.size() % 2 != 0) fold(odd_to_first ? results.front() : results.back(), parts.back());
        return results;
    }

private:
    [[nodiscard]] uint64_t identity() const {
        if (op_ == BinaryOp::Maximum) return lowest_value(src_.type);
        if (op_ == BinaryOp::Minimum) return highest_value(src_.type);
        return op_ == BinaryOp::Multiply ? convert_value(src_.type, Type::I32, 1) : 0;
    }

    const Memory& memory_;
    const Tile& src_;
    BinaryOp op_;
};

Values tree_per_repeat(const Reducer& reducer, const Tile& src) {
    const int64_t lanes = elements_per_repeat(src);
    Values total = reducer.tree(reducer.columns(0, lanes), lanes);
    for (int64_t col = lanes; col < src.valid_cols; col += lanes) {
        reducer.fold(total, reducer.tree(reducer.columns(col, lanes), lanes));
    }
    return total;
}

Values repeats_first(const Reducer& reducer, const Tile& src) {
    const int64_t lanes = elements_per_repeat(src);
    const int64_t whole = std::max<int64_t>(src.valid_cols / lanes, 1);
    std::vector<Values> parts;
    parts.reserve(whole);
    for (int64_t i = 0; i < whole; ++i) parts.push_back(reducer.columns(i * lanes, lanes));
    parts = reducer.paired(std::move(parts), true);
    if (src.valid_cols > whole * lanes) reducer.fold(parts.front(), reducer.columns(whole * lanes, lanes));
    while (parts.size() > 1) parts = reducer.paired(std::move(parts), false);
    return reducer.tree(std::move(parts.front()), lanes);
}

Values blocks_first(const Reducer& reducer, const Tile& src) {
    const int64_t block = elements_per_block(src);
    int64_t width = src.valid_cols;
    Values values = reducer.columns(0, width);
    for (; width >= block * block; width /= block) values = reducer.tree(std::move(values), block);
    for (; width > block; width /= 2) values = reducer.halved(values, block);
    return reducer.tree(std::move(values), block);
}

// The scalar unit multiplies the lanes, in float where they are half.
Values block_lanes(const Reducer& reducer, const Tile& src, BinaryOp op) {
    const int64_t lanes = elements_per_block(src);
    const Type wide = src.type == Type::F16 ? Type::F32 : src.type;
    const Values totals = reducer.lane_totals(lanes);
    const auto lane = [&](int64_t i) {
        return convert_value(wide, src.type, load_element(src.type, totals.data(), i));
    };
    Values results(src.valid_rows * src.element_bytes());
    for (int64_t row = 0; row < src.valid_rows; ++row) {
        uint64_t total = lane(row * lanes);
        for (int64_t i = 1; i < lanes; ++i) total = combine_values(op, wide, total, lane(row * lanes + i));
        store_element(src.type, results.data(), row, convert_value(src.type, wide, total));
    }
    return results;
}

Values halved_register(const Reducer& reducer, const Tile& src) {
    Values values = reducer.lane_totals(elements_per_repeat(src));
    for (int64_t half = elements_per_repeat(src) / 2; half > 0; half /= 2) {
        values = reducer.halved(values, half);
    }
    return values;
}

}  // namespace

Values reduce_each_row(const Memory& memory, const Tile& src, BinaryOp op, RowOrder order) {
    const Reducer reducer(memory, src, op);
    switch (order) {
        case RowOrder::RepeatsFirst:
            return repeats_first(reducer, src);
        case RowOrder::BlocksFirst:
            return blocks_first(reducer, src);
        case RowOrder::BlockLanes:
            return block_lanes(reducer, src, op);
        case RowOrder::HalvedRegister:
            return halved_register(reducer, src);
        case RowOrder::TreePerRepeat:
            break;
    }
    return tree_per_repeat(reducer, src);
}

Values reduce_each_column(const Memory& memory, const Tile& src, BinaryOp op, ColumnOrder order) {
    const Reducer reducer(memory, src, op);
    if (order == ColumnOrder::TreeOddToFirst || order == ColumnOrder::TreeOddToLast) {
        std::vector<Values> parts;
        parts.reserve(std::max(src.valid_rows, 0));
        for (int64_t row = 0; row < src.valid_rows; ++row) parts.push_back(reducer.row(row));
        while (parts.size() > 1) {
            parts = reducer.paired(std::move(parts), order == ColumnOrder::TreeOddToFirst);
        }
        return parts.front();
    }
    Values total = reducer.row(0);
    for (int64_t row = 1; row < src.valid_rows; ++row) {
        Values next = reducer.row(row);
        if (order == ColumnOrder::PairByPair && row + 1 < src.valid_rows) {
            reducer.fold(next, reducer.row(++row));
        }
        reducer.fold(total, next);
    }
    return total;
}

Values add_adjacent_pairs(const Memory& memory, const Tile& src) {
    const Reducer reducer(memory, src, BinaryOp::Add);
    return reducer.halved(reducer.columns(0, src.valid_cols));
}

void store_values(const Memory& memory, const Tile& dst, const Values& values) {
    const int64_t bytes = row_bytes(dst);
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
        std::memcpy(memory.at(dst, row, 0), &values[row * bytes], bytes);
    }
}

}  // namespace aicsim::isa
