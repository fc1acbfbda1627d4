// A matrix in on-chip memory.
#pragma once

#include "aicsim/pto/basics.hpp"

namespace aicsim {

constexpr abi::Space space_of(pto::TileType location) {
    using abi::Space;
    constexpr Space kSpaces[] = {Space::Ub,   Space::L1,      Space::L0A,    Space::L0B,    Space::L0C,
                                 Space::Bias, Space::Scaling, Space::ScaleA, Space::ScaleB, Space::Ub};
    return kSpaces[static_cast<int>(location)];
}

// Where the MX scales of an L0A or L0B tile lie.
constexpr uint64_t scale_address(uint64_t data_address) {
    return abi::on_chip_address(data_address) / 16;
}

// What instructions take, so that each is compiled once and not once for every tile type.
struct TileBase {
    // A valid extent that is DYNAMIC is taken from these.
    unsigned RowMaskInternal;
    unsigned ColMaskInternal;

    mutable abi::Tile aicsim_record;
    const abi::Tile* aicsim_declared;
    uint64_t aicsim_data = 0;
    bool aicsim_is_conv = false;

    AICSIM_UNTRACED TileBase(const abi::Tile* declared, unsigned valid_rows, unsigned valid_cols)
        : RowMaskInternal(valid_rows),
          ColMaskInternal(valid_cols),
          aicsim_record(*declared),
          aicsim_declared(declared) {}

    TileBase(const TileBase&) = default;

    // On the device a fresh tile's address is indeterminate, so its copy is dropped. Working kernels rely on
    // that when they change a valid shape with `tile = Tile(rows, cols)`.
    AICSIM_UNTRACED TileBase& operator=(const TileBase& other) {
        if (this == &other) return *this;
        const bool has_address = other.aicsim_record.assigned_at != 0 || other.aicsim_data != 0;
        const abi::SiteId assigned_at = (has_address ? other : *this).aicsim_record.assigned_at;
        if (has_address) aicsim_data = other.aicsim_data;
        RowMaskInternal = other.RowMaskInternal;
        ColMaskInternal = other.ColMaskInternal;
        aicsim_record = other.aicsim_record;
        aicsim_record.assigned_at = assigned_at;
        aicsim_declared = other.aicsim_declared;
        aicsim_is_conv = other.aicsim_is_conv;
        return *this;
    }

    AICSIM_UNTRACED bool GetKAligned() const { return aicsim_record.k_aligned; }
    AICSIM_UNTRACED void SetKAligned(bool aligned) { aicsim_record.k_aligned = aligned; }

    void SetMadTF32Mode(pto::RoundMode mode = pto::RoundMode::CAST_ROUND) {
        const uint64_t ctrl = sbitset0(sbitset1(get_ctrl(), pto::MAD_MODE_BIT), pto::MAD_ROUND_MODE_BIT);
        set_ctrl(mode == pto::RoundMode::CAST_ROUND ? sbitset1(ctrl, pto::MAD_ROUND_MODE_BIT) : ctrl);
    }
    void ResetMadMode() { set_ctrl(sbitset0(get_ctrl(), pto::MAD_MODE_BIT)); }

    AICSIM_UNTRACED void aicsim_assign(uint64_t address) {
        aicsim_data = aicsim_record.space == abi::Space::Ub ? abi::into_ub_window(address)
                                                            : abi::on_chip_address(address);
        aicsim_record.is_view = abi::is_in_ub_window(address);
        aicsim_record.assigned_at = aicsim_current_site();
    }

    AICSIM_UNTRACED const abi::Tile& aicsim_current() const {
        if (aicsim_declared->valid_rows == pto::DYNAMIC)
            aicsim_record.valid_rows = static_cast<int32_t>(RowMaskInternal);
        if (aicsim_declared->valid_cols == pto::DYNAMIC)
            aicsim_record.valid_cols = static_cast<int32_t>(ColMaskInternal);
        aicsim_record.address = abi::on_chip_address(aicsim_data);
        return aicsim_record;
    }
};

// Instructions that take a scalar deduce its type from this.
template <class T>
struct TileOf : TileBase {
    using DType = T;
    using TileDType = T*;

    AICSIM_UNTRACED TileOf(const abi::Tile* declared, unsigned valid_rows, unsigned valid_cols)
        : TileBase(declared, valid_rows, valid_cols) {}

    AICSIM_UNTRACED TileDType& data() { return reinterpret_cast<TileDType&>(aicsim_data); }
    AICSIM_UNTRACED const TileDType& data() const { return reinterpret_cast<const TileDType&>(aicsim_data); }

    AICSIM_UNTRACED T GetValue(uint32_t offset) const {
        return from_bits<T>(call("GetValue", {*this, offset}));
    }
    AICSIM_UNTRACED void SetValue(uint32_t offset, T value) { call("SetValue", {*this, offset, value}); }
};

// One side of a fractal. `minor` says that the elements along it are adjacent.
constexpr int fractal_extent(pto::SLayout inner, int fractal_bytes, int element_bytes, bool minor) {
    if (fractal_bytes == pto::TileConfig::fractalCSize) return 16;
    if (fractal_bytes == pto::TileConfig::fractalMxSize) return minor ? 2 : 16;
    if (inner == pto::SLayout::NoneBox) return 1;
    return minor ? pto::C0_SIZE_BYTE / element_bytes : 16;
}

}  // namespace aicsim

namespace pto {

template <TileType kLocation, class Element, int kRows, int kCols, BLayout kOuter = BLayout::RowMajor,
          int kValidRows = kRows, int kValidCols = kCols, SLayout kInner = SLayout::NoneBox,
          int kFractalBytes = TileConfig::fractalABSize, auto kPad = PadValue::Null,
          CompactMode kCompact = CompactMode::Null>
struct Tile : aicsim::TileOf<Element> {
    static constexpr TileType Loc = kLocation;
    static constexpr int Rows = kRows, Cols = kCols, Numel = kRows * kCols;
    static constexpr int ValidRow = kValidRows, ValidCol = kValidCols;
    static constexpr BLayout BFractal = kOuter;
    static constexpr SLayout SFractal = kInner;
    static constexpr int SFractalSize = kFractalBytes;
    static constexpr auto PadVal = kPad;
    static constexpr CompactMode Compact = kCompact;
    static constexpr bool isRowMajor = kOuter == BLayout::RowMajor;
    static constexpr bool isBoxedLayout = kInner != SLayout::NoneBox;
    static constexpr bool isInnerRowMajor = kInner == SLayout::RowMajor;
    static constexpr bool isInnerColMajor = kInner == SLayout::ColMajor;
    static constexpr int RowStride = isRowMajor ? kCols : 1, ColStride = isRowMajor ? 1 : kRows;
    static constexpr int InnerRows =
        aicsim::fractal_extent(kInner, kFractalBytes, sizeof(Element), !isInnerRowMajor);
    static constexpr int InnerCols =
        aicsim::fractal_extent(kInner, kFractalBytes, sizeof(Element), isInnerRowMajor);
    static constexpr int InnerNumel = InnerRows * InnerCols;

    static_assert(kRows > 0 && kCols > 0 && kValidRows <= kRows && kValidCols <= kCols,
                  "a tile's valid shape must lie within its shape");
    static_assert(
        isBoxedLayout || (isRowMajor ? kCols : kRows) * sizeof(Element) % 32 == 0,
        "a row of a row-major tile, or a column of a column-major one, must be a multiple of 32 bytes");
    static_assert(kCols % InnerCols == 0 &&
                      (kRows % InnerRows == 0 || kRows == 1 || kLocation == TileType::Vec ||
                       kFractalBytes == TileConfig::fractalMxSize),
                  "a fractal tile must consist of whole fractals");
    static_assert(kFractalBytes == 32 || kFractalBytes == 512 || kFractalBytes == 1024,
                  "a fractal has 32, 512 or 1024 bytes");

    static constexpr aicsim::abi::Tile kAicsimDeclared = {
        aicsim::space_of(kLocation),
        aicsim::kTypeOf<Element>,
        isRowMajor ? aicsim::abi::Order::RowMajor : aicsim::abi::Order::ColMajor,
        static_cast<aicsim::abi::Order>(kInner),
        static_cast<uint8_t>(kCompact),
        kValidRows != DYNAMIC&& kValidCols != DYNAMIC,
        false,
        false,
        kFractalBytes,
        kRows,
        kCols,
        kValidRows,
        kValidCols,
        0,
        static_cast<uint64_t>(kPad),
        0};

    AICSIM_UNTRACED Tile() : aicsim::TileOf<Element>(&kAicsimDeclared, kRows, kCols) {}
    AICSIM_UNTRACED Tile(unsigned valid) : aicsim::TileOf<Element>(&kAicsimDeclared, valid, valid) {
        static_assert((kValidRows == DYNAMIC) != (kValidCols == DYNAMIC), "one valid extent must be DYNAMIC");
    }
    AICSIM_UNTRACED Tile(unsigned valid_rows, unsigned valid_cols)
        : aicsim::TileOf<Element>(&kAicsimDeclared, valid_rows, valid_cols) {
        static_assert(kValidRows == DYNAMIC && kValidCols == DYNAMIC, "both valid extents must be DYNAMIC");
    }

    template <int kValid = kValidRows>
    static constexpr std::enable_if_t<kValid != DYNAMIC, unsigned> GetValidRow() {
        return kValid;
    }
    template <int kValid = kValidRows>
    std::enable_if_t<kValid == DYNAMIC, unsigned> GetValidRow() const {
        return this->RowMaskInternal;
    }
    template <int kValid = kValidCols>
    static constexpr std::enable_if_t<kValid != DYNAMIC, unsigned> GetValidCol() {
        return kValid;
    }
    template <int kValid = kValidCols>
    std::enable_if_t<kValid == DYNAMIC, unsigned> GetValidCol() const {
        return this->ColMaskInternal;
    }

    AICSIM_UNTRACED void SetValidRow(unsigned rows) {
        static_assert(kValidRows == DYNAMIC, "only a DYNAMIC valid extent can be set");
        this->RowMaskInternal = rows;
    }
    AICSIM_UNTRACED void SetValidCol(unsigned cols) {
        static_assert(kValidCols == DYNAMIC, "only a DYNAMIC valid extent can be set");
        this->ColMaskInternal = cols;
    }
    AICSIM_UNTRACED void SetValidShape(unsigned rows, unsigned cols) {
        static_assert(kValidRows == DYNAMIC && kValidCols == DYNAMIC,
                      "only a DYNAMIC valid shape can be set");
        this->RowMaskInternal = rows;
        this->ColMaskInternal = cols;
    }
};

#define AICSIM_TILE_ALIAS(Name, location, outer, inner, bytes, compact)                            \
    template <class T, int kRows, int kCols, int kValidRows = kRows, int kValidCols = kCols>       \
    using Name = Tile<TileType::location, T, kRows, kCols, BLayout::outer, kValidRows, kValidCols, \
                      SLayout::inner, bytes, PadValue::Null, CompactMode::compact>;
#define AICSIM_TILE_ALIASES(Name, location, outer, inner, bytes) \
    AICSIM_TILE_ALIAS(Name, location, outer, inner, bytes, Null) \
    AICSIM_TILE_ALIAS(Name##Compact, location, outer, inner, bytes, Normal)

#ifdef PTO_NPU_ARCH_A2A3
AICSIM_TILE_ALIASES(TileLeft, Left, RowMajor, RowMajor, 512)
#else
AICSIM_TILE_ALIASES(TileLeft, Left, ColMajor, RowMajor, 512)
#endif
AICSIM_TILE_ALIASES(TileRight, Right, RowMajor, ColMajor, 512)
AICSIM_TILE_ALIASES(TileAcc, Acc, ColMajor, RowMajor, 1024)
AICSIM_TILE_ALIASES(TileLeftScale, ScaleLeft, RowMajor, RowMajor, 32)
AICSIM_TILE_ALIASES(TileRightScale, ScaleRight, ColMajor, ColMajor, 32)
#undef AICSIM_TILE_ALIASES
#undef AICSIM_TILE_ALIAS

template <class T, class = void>
struct is_tile : std::false_type {};
template <class T>
struct is_tile<T, std::void_t<decltype(T::SFractal)>> : std::is_base_of<aicsim::TileBase, T> {};
template <class T>
inline constexpr bool is_tile_data_v = is_tile<T>::value;

template <class T>
struct is_Nz_layout : std::bool_constant<!T::isRowMajor && T::isInnerRowMajor> {};
template <class T>
struct is_Zn_layout : std::bool_constant<T::isRowMajor && T::isInnerColMajor> {};
template <class T>
struct is_Zz_layout : std::bool_constant<T::isRowMajor && T::isInnerRowMajor> {};

}  // namespace pto
