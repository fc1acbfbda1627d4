// One machine instruction of the fixpipe: sums leave L0C, are converted, and land in GM, L1 or UB.
#pragma once

#include "isa/cube/conversion.hpp"
#include "isa/transfer/atomic.hpp"
#include "isa/transfer/place.hpp"

namespace aicsim::isa {

// Element (row, col) lands at row * row_step + (col / group) * group_step + (col % group) elements.
struct Arrangement {
    int64_t row_step = 0;
    int64_t group = 1;
    int64_t group_step = 0;

    // The pitch counts elements.
    static Arrangement by_rows(Type type, int64_t pitch);
    static Arrangement by_columns(Type type, int64_t pitch);
    // Columns of fractals, `group` elements wide and `group_step` bytes apart.
    static Arrangement by_fractals(Type type, int64_t group, int64_t group_step);
};

struct Drain {
    struct Part {
        Place to;
        int64_t from_offset = 0;
    };

    Place from;
    int64_t pitch = 0;  // rows from one column of fractals to the next, in L0C
    int64_t rows = 0;   // of each part
    int64_t cols = 0;
    Arrangement arrangement;
    boost::container::small_vector<Part, 2> parts;

    Conversion conversion;
    // At most one of these: a quantisation word for all columns, or the table with one for each.
    std::optional<uint64_t> word;
    std::optional<Place> table;
    Atomic atomic;
    UnitFlag unit_flag = UnitFlag::Off;

    uint16_t declared_pitch = 0;         // as in Access::Pitch
    bool starts_in_later_strip = false;  // of its tile

    // Of an element in L0C, from `from`.
    [[nodiscard]] int64_t offset_of(int64_t row, int64_t col) const;
    [[nodiscard]] Instruction instruction() const;
};

}  // namespace aicsim::isa
