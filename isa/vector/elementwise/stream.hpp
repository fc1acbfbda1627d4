// How one operand of an element-wise instruction is walked.
#pragma once

#include "isa/numbers/values.hpp"
#include "isa/region.hpp"

namespace aicsim::isa {

struct Extent {
    int64_t rows = 0, cols = 0;

    [[nodiscard]] bool empty() const { return rows <= 0 || cols <= 0; }
};

struct Stream {
    enum class Kind : uint8_t { Elements, OnePerRow, Constant };

    Kind kind = Kind::Constant;
    int bits = 0;          // of an element
    int64_t pitch = 0;     // in bytes
    uint64_t address = 0;  // in UB; the value of a Constant

    [[nodiscard]] uint64_t address_of(int64_t row, int64_t col) const {
        return address + static_cast<uint64_t>(row * pitch + (kind == Kind::Elements ? col * bits / 8 : 0));
    }
    [[nodiscard]] uint64_t bytes_of(int64_t count) const {
        return static_cast<uint64_t>(divide_up((kind == Kind::Elements ? count : 1) * bits, 8));
    }
    [[nodiscard]] Region region(Extent extent) const {
        return Region(Space::Ub, address, extent.empty() ? 0 : bytes_of(extent.cols))
            .repeated(extent.rows, pitch);
    }
    // Its rows follow one another, so that all can be walked as one.
    [[nodiscard]] bool is_dense(Extent extent) const {
        return kind == Kind::Constant || (kind == Kind::Elements && pitch * 8 == extent.cols * bits);
    }

    bool operator==(const Stream&) const = default;
};

// The order of an instruction's repeats: row after row, or the partial ones at the rows' ends last.
enum class RepeatOrder : uint8_t { ByRow, TailsLast };

// Whether writing `dst` repeat by repeat leaves `src` intact for as long as it is needed.
bool works_in_place(const Stream& dst, const Stream& src, Extent extent, RepeatOrder order);

}  // namespace aicsim::isa
