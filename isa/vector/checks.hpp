// What the targets demand of a vector instruction's operands. Each check objects (invalid-instruction) and
// returns false when it fails. The lowering should still emit the instruction, so that one fault does not
// breed others, unless it could then touch bytes that it has not declared.
#pragma once

#include "isa/call.hpp"

namespace aicsim::isa {

class TypeSet {
public:
    constexpr TypeSet() = default;
    constexpr TypeSet(std::initializer_list<Type> types) {
        for (const Type type : types) members_ |= 1U << index_of(type);
    }
    [[nodiscard]] constexpr bool has(Type type) const { return (members_ >> index_of(type) & 1U) != 0; }
    [[nodiscard]] constexpr TypeSet operator|(TypeSet other) const {
        other.members_ |= members_;
        return other;
    }
    // "float, half or int32"
    [[nodiscard]] std::string describe() const;

private:
    uint32_t members_ = 0;
};

namespace types {
inline constexpr TypeSet kFloatHalf{Type::F32, Type::F16};
inline constexpr TypeSet kFloats{Type::F32, Type::F16, Type::BF16};
inline constexpr TypeSet kSigned16And32{Type::I16, Type::I32};
inline constexpr TypeSet kIntegers8{Type::I8, Type::U8};
inline constexpr TypeSet kIntegers16{Type::I16, Type::U16};
inline constexpr TypeSet kIntegers32{Type::I32, Type::U32};
inline constexpr TypeSet kIntegers64{Type::I64, Type::U64};
inline constexpr TypeSet kIntegersTo32 = kIntegers8 | kIntegers16 | kIntegers32;
inline constexpr TypeSet kIntegers = kIntegersTo32 | kIntegers64;
inline constexpr TypeSet kFloats8{Type::F8E4M3, Type::F8E5M2, Type::F8E8M0, Type::HiF8};
inline constexpr TypeSet kFloats4{Type::PackedF4E2M1, Type::PackedF4E1M2};
}  // namespace types

struct AcceptedTypes {
    TypeSet a2a3, a5;

    [[nodiscard]] constexpr TypeSet on(Arch arch) const { return std::array{a2a3, a5}.at(index_of(arch)); }
};

// Every tile operand of the call is a Vec tile.
bool require_vec_tiles(const Call& call);
bool require_type(const Call& call, const Tile& tile, const AcceptedTypes& accepted);
bool require_same_type(const Call& call, const Tile& tile, const Tile& like);
// Row-major and without fractals.
bool require_row_major(const Call& call, const Tile& tile);

// `used` is the view by which the library walks `declared`. Objects where their elements lie otherwise.
bool require_declared_pitch(const Call& call, const Tile& used, const Tile& declared,
                            Severity severity = Severity::Error);
// With a static valid shape, a2a3's library fills the valid elements as if they were adjacent.
void warn_of_static_gaps(const Call& call, const Tile& filled);

// For an instruction that reads `src` over the valid shape of `dst`. The library checks the shapes only in
// debug builds, so a source with fewer valid elements draws a warning.
void expect_covering_shape(const Call& call, const Tile& src, const Tile& dst);

// The rest object with operand-overlap, and judge the tiles' valid elements.

// A source may be the destination itself, element for element, or lie apart from it. Where the rows are
// taken one after another, a row of the destination may also reuse an earlier row of the source.
bool require_same_or_apart(const Call& call, const Tile& dst, const Tile& src);
// `why` completes "$0 overlaps $1, but ...".
bool require_apart(const Call& call, const Tile& written, const Tile& other, std::string_view why);

bool overlap(const Tile& a, const Tile& b);
// Whether some row of `dst` lies in a later row of `src`, so that going down the rows spoils the source.
bool overlaps_later_rows(const Tile& dst, const Tile& src);

}  // namespace aicsim::isa
