// The vector instructions that work element by element.
#pragma once

#include "aicsim/pto/declare.hpp"

// dst, src and a scalar of src's element type.
#define AICSIM_WITH_SCALAR(name)                                                                   \
    AICSIM_INSTRUCTION(name, (class..., class T),                                                  \
                       (aicsim::AnyTile dst, aicsim::TypedTile<T> src, aicsim::Exactly<T> scalar), \
                       (dst, src, scalar))
// The same with a scalar of dst's element type.
#define AICSIM_WITH_BITS(name)                                                                     \
    AICSIM_INSTRUCTION(name, (class..., class T),                                                  \
                       (aicsim::TypedTile<T> dst, aicsim::AnyTile src, aicsim::Exactly<T> scalar), \
                       (dst, src, scalar))

namespace pto {

AICSIM_ON_TILES(TABS, 2)
AICSIM_ON_TILES(TNEG, 2)
AICSIM_ON_TILES(TNOT, 2)
AICSIM_ON_TILES(TRELU, 2)
AICSIM_ON_TILES_WITH(TEXP, 2, ExpAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TLOG, 2, LogAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TRECIP, 2, RecipAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TSQRT, 2, SqrtAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TRSQRT, 2, RsqrtAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TRSQRT, 3, RsqrtAlgorithm::DEFAULT)
AICSIM_ON_TILES(TADD, 3)
AICSIM_ON_TILES(TSUB, 3)
AICSIM_ON_TILES(TMUL, 3)
AICSIM_ON_TILES(TMIN, 3)
AICSIM_ON_TILES(TMAX, 3)
AICSIM_ON_TILES(TAND, 3)
AICSIM_ON_TILES(TOR, 3)
AICSIM_ON_TILES(TSHL, 3)
AICSIM_ON_TILES(TSHR, 3)
AICSIM_ON_TILES(TSUBRELU, 3)
AICSIM_ON_TILES(TADDRELUCONV, 3)
AICSIM_ON_TILES(TSUBRELUCONV, 3)
AICSIM_ON_TILES(TFUSEDMULADD, 3)
AICSIM_ON_TILES(TFUSEDMULADDRELU, 3)
AICSIM_ON_TILES(TMULADDDST, 3)
// The names of TFUSEDMULADD and TMULADDDST in later revisions.
AICSIM_ON_TILES(TMADD, 3)
AICSIM_ON_TILES(TMULA, 3)
AICSIM_ON_TILES(TXOR, 4)
AICSIM_ON_TILES(TPRELU, 4)
AICSIM_ON_TILES(TADDC, 4)
AICSIM_ON_TILES(TSUBC, 4)
AICSIM_ON_TILES_WITH(TDIV, 3, DivAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TFMOD, 3, FmodAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TREM, 4, RemAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TPOW, 4, PowAlgorithm::DEFAULT)
AICSIM_INSTRUCTION(TADDDEQRELU, (class...), (AICSIM_TILES_3, float scale, aicsim::AnyTile tmp),
                   (a, b, c, scale, tmp))

// With a scalar.
AICSIM_WITH_SCALAR(TADDS)
AICSIM_WITH_SCALAR(TSUBS)
AICSIM_WITH_SCALAR(TMULS)
AICSIM_WITH_SCALAR(TMINS)
AICSIM_WITH_SCALAR(TMAXS)
AICSIM_WITH_SCALAR(TAXPY)
AICSIM_WITH_SCALAR(TLRELU)
AICSIM_WITH_BITS(TANDS)
AICSIM_WITH_BITS(TORS)
AICSIM_WITH_BITS(TSHLS)
AICSIM_WITH_BITS(TSHRS)
AICSIM_INSTRUCTION(TEXPANDS, (class..., class T), (aicsim::TypedTile<T> dst, aicsim::Exactly<T> scalar),
                   (dst, scalar))
AICSIM_INSTRUCTION(TEXPANDS, (class Conv, std::enable_if_t<is_conv_tile_v<Conv>, int> = 0),
                   (Conv & dst, typename Conv::DType scalar), (dst, scalar))
AICSIM_INSTRUCTION(TDIVS, (auto kPrecision = DivAlgorithm::DEFAULT, class..., class T),
                   (aicsim::AnyTile dst, aicsim::TypedTile<T> src, aicsim::Exactly<T> scalar),
                   (dst, src, scalar, kPrecision))
AICSIM_INSTRUCTION(TDIVS, (auto kPrecision = DivAlgorithm::DEFAULT, class..., class T),
                   (aicsim::TypedTile<T> dst, aicsim::Exactly<T> scalar, aicsim::AnyTile src),
                   (dst, scalar, src, kPrecision))
AICSIM_INSTRUCTION(TFMODS, (auto kPrecision = FmodSAlgorithm::DEFAULT, class..., class T),
                   (aicsim::AnyTile dst, aicsim::TypedTile<T> src, aicsim::Exactly<T> scalar),
                   (dst, src, scalar, kPrecision))
AICSIM_INSTRUCTION(TREMS, (auto kPrecision = RemSAlgorithm::DEFAULT, class..., class T),
                   (aicsim::AnyTile dst, aicsim::TypedTile<T> src, aicsim::Exactly<T> scalar,
                    aicsim::AnyTile tmp),
                   (dst, src, scalar, tmp, kPrecision))
AICSIM_INSTRUCTION(TPOWS, (auto kPrecision = PowAlgorithm::DEFAULT, class..., class T),
                   (aicsim::TypedTile<T> dst, aicsim::AnyTile base, aicsim::Exactly<T> exponent,
                    aicsim::AnyTile tmp),
                   (dst, base, exponent, tmp, kPrecision))
AICSIM_INSTRUCTION(TXORS, (class..., class T),
                   (aicsim::AnyTile dst, aicsim::TypedTile<T> src, aicsim::Exactly<T> scalar,
                    aicsim::AnyTile tmp),
                   (dst, src, scalar, tmp))
AICSIM_INSTRUCTION(TADDSC, (class..., class T),
                   (aicsim::TypedTile<T> dst, aicsim::AnyTile src0, aicsim::Exactly<T> scalar,
                    aicsim::AnyTile src1),
                   (dst, src0, scalar, src1))
AICSIM_INSTRUCTION(TSUBSC, (class..., class T),
                   (aicsim::TypedTile<T> dst, aicsim::AnyTile src0, aicsim::Exactly<T> scalar,
                    aicsim::AnyTile src1),
                   (dst, src0, scalar, src1))

// Comparing and selecting.
AICSIM_INSTRUCTION(TCMP, (class...), (AICSIM_TILES_3, CmpMode mode), (a, b, c, mode))
AICSIM_INSTRUCTION(TCMPS, (class...), (AICSIM_TILES_3, CmpMode mode), (a, b, c, mode))
AICSIM_INSTRUCTION(TCMPS, (class..., class T),
                   (aicsim::AnyTile dst, aicsim::TypedTile<T> src, aicsim::Exactly<T> scalar, CmpMode mode),
                   (dst, src, scalar, mode))
AICSIM_ON_TILES(TSEL, 5)
AICSIM_INSTRUCTION(TSELS, (class..., class T),
                   (aicsim::AnyTile dst, aicsim::AnyTile mask, aicsim::TypedTile<T> src, aicsim::AnyTile tmp,
                    aicsim::Exactly<T> scalar),
                   (dst, mask, src, tmp, scalar))

// Converting.
#define AICSIM_CONVERT(parameters, operands)                                   \
    AICSIM_INSTRUCTION(TCVT, (bool kNeedSetCtrl = true, class...), parameters, \
                       (AICSIM_LIST operands, aicsim::option("NeedSetCtrl", kNeedSetCtrl)))
AICSIM_CONVERT((AICSIM_TILES_2, RoundMode mode), (a, b, mode))
AICSIM_CONVERT((AICSIM_TILES_3, RoundMode mode), (a, b, c, mode))
AICSIM_CONVERT((AICSIM_TILES_2, RoundMode mode, SaturationMode saturation), (a, b, mode, saturation))
AICSIM_CONVERT((AICSIM_TILES_3, RoundMode mode, SaturationMode saturation), (a, b, c, mode, saturation))
#undef AICSIM_CONVERT
AICSIM_ON_TILES(TDEQUANT, 4)

// TQUANT takes some tiles by address. An absent offset becomes a null Pointer.
#define AICSIM_OFFSET (offset != nullptr ? aicsim::Operand(*offset) : aicsim::Operand(offset))
#define AICSIM_MX_TILES                                                                \
    AICSIM_TILES_2, const aicsim::TileBase *exponent, const aicsim::TileBase *maximum, \
        const aicsim::TileBase *scaling
#define AICSIM_MX_NAMES a, b, *exponent, *maximum, *scaling
AICSIM_INSTRUCTION(TQUANT, (QuantType kType, class...),
                   (AICSIM_TILES_3, const aicsim::TileBase* offset = nullptr),
                   (a, b, c, AICSIM_OFFSET, kType))
AICSIM_INSTRUCTION(TQUANT, (QuantType kType, class...),
                   (AICSIM_TILES_4, const aicsim::TileBase* offset = nullptr),
                   (a, b, c, d, AICSIM_OFFSET, kType))
AICSIM_INSTRUCTION(TQUANT, (QuantType kType, class...), (AICSIM_MX_TILES), (AICSIM_MX_NAMES, kType))
AICSIM_INSTRUCTION(TQUANT, (QuantType kType, class, class, class, class, class, QuantScaleAlg kScale),
                   (AICSIM_MX_TILES), (AICSIM_MX_NAMES, kType, kScale))
AICSIM_INSTRUCTION(TQUANT, (QuantType kType, VecStoreMode kStore, class...),
                   (AICSIM_MX_TILES, const aicsim::TileBase* boxed_exponent),
                   (AICSIM_MX_NAMES, *boxed_exponent, kType, kStore))
AICSIM_INSTRUCTION(TQUANT, (int kAxis, MxQuantAlg kAlgorithm, class...), (AICSIM_MX_TILES),
                   (AICSIM_MX_NAMES, aicsim::option("GroupAxis", kAxis), kAlgorithm))
AICSIM_INSTRUCTION(TQUANT, (int kAxis, MxQuantAlg kAlgorithm, bool kInterleave, class...), (AICSIM_MX_TILES),
                   (AICSIM_MX_NAMES, aicsim::option("GroupAxis", kAxis), kAlgorithm,
                    aicsim::option("Interleave", kInterleave)))
#undef AICSIM_MX_NAMES
#undef AICSIM_MX_TILES
#undef AICSIM_OFFSET

}  // namespace pto

#undef AICSIM_WITH_BITS
#undef AICSIM_WITH_SCALAR
