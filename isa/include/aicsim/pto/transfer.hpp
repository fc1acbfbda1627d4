// The instructions that move data between memories, and the cube's.
#pragma once

#include "aicsim/pto/declare.hpp"

// A move may name a phase or mode before its operands' types, and any options after them.
#define AICSIM_MOVE_WITH_OPTIONS(name, types, parameters, operands)                                     \
    AICSIM_INSTRUCTION(name, (AICSIM_LIST types, auto kOption, auto... kMore), parameters,              \
                       (AICSIM_LIST operands, kOption, kMore...))                                       \
    AICSIM_INSTRUCTION(name, (auto kFirst, AICSIM_LIST types, auto kOption, auto... kMore), parameters, \
                       (AICSIM_LIST operands, kFirst, kOption, kMore...))
#define AICSIM_MOVE(name, types, parameters, operands)                                            \
    AICSIM_INSTRUCTION(name, (class...), parameters, operands)                                    \
    AICSIM_INSTRUCTION(name, (auto kFirst, class...), parameters, (AICSIM_LIST operands, kFirst)) \
    AICSIM_MOVE_WITH_OPTIONS(name, types, parameters, operands)

// A store may name a hint for L2 before all else.
#define AICSIM_STORE(name, types, parameters, operands)                                                   \
    AICSIM_MOVE(name, types, parameters, operands)                                                        \
    AICSIM_INSTRUCTION(name, (TStoreL2Hint kHint, auto kOption, class...), parameters,                    \
                       (AICSIM_LIST operands, kHint, kOption))                                            \
    AICSIM_INSTRUCTION(name,                                                                              \
                       (TStoreL2Hint kHint, auto kFirst, AICSIM_LIST types, auto kOption, auto... kMore), \
                       parameters, (AICSIM_LIST operands, kHint, kFirst, kOption, kMore...))

// TEXTRACT and TINSERT, with no scale, one for all elements, or a tile of them.
#define AICSIM_MOVE_AT(name)                                                                            \
    AICSIM_MOVE(name, (class, class), (AICSIM_TILES_2, uint16_t row = 0, uint16_t col = 0),             \
                (a, b, row, col))                                                                       \
    AICSIM_MOVE(name, (class, class), (AICSIM_TILES_2, uint64_t scale, uint16_t row, uint16_t col),     \
                (a, b, scale, row, col))                                                                \
    AICSIM_MOVE_WITH_OPTIONS(name, (class, class, class), (AICSIM_TILES_3, uint16_t row, uint16_t col), \
                             (a, b, c, row, col))                                                       \
    AICSIM_MOVE(name##_FP, (class, class, class), (AICSIM_TILES_3, uint16_t row, uint16_t col),         \
                (a, b, c, row, col))

#define AICSIM_MATMUL(name, count)                                                \
    AICSIM_ON_TILES(name, count)                                                  \
    AICSIM_INSTRUCTION(name, (AccPhase kPhase, class...), (AICSIM_TILES_##count), \
                       (AICSIM_NAMES_##count, kPhase))

#define AICSIM_CONV_SETTING(name)                                                                     \
    AICSIM_INSTRUCTION(name, (class = void, SetFmatrixMode kMode = SetFmatrixMode::FMATRIX_A_MANUAL), \
                       (AICSIM_TILES_1), (a, kMode))

namespace pto {

AICSIM_INSTRUCTION(TLOAD, (class...), (aicsim::AnyTile dst, aicsim::AnyTensor src), (dst, src))
AICSIM_INSTRUCTION(TLOAD, (TLoadL2Hint kHint, class...), (aicsim::AnyTile dst, aicsim::AnyTensor src),
                   (dst, src, kHint))
AICSIM_INSTRUCTION(TPREFETCH, (class...), (aicsim::AnyTile dst, aicsim::AnyTensor src), (dst, src))

AICSIM_STORE(TSTORE, (class, class), (aicsim::AnyTensor dst, aicsim::AnyTile src), (dst, src))
AICSIM_STORE(TSTORE, (class, class), (aicsim::AnyTensor dst, aicsim::AnyTile src, uint64_t scale),
             (dst, src, scale))
AICSIM_STORE(TSTORE, (class, class, class),
             (aicsim::AnyTensor dst, aicsim::AnyTile src, aicsim::AnyTile scales), (dst, src, scales))
AICSIM_MOVE(TSTORE_FP, (class, class, class),
            (aicsim::AnyTensor dst, aicsim::AnyTile src, aicsim::AnyTile scales), (dst, src, scales))

AICSIM_MOVE(TMOV, (class, class), (AICSIM_TILES_2), (a, b))
AICSIM_MOVE(TMOV, (class, class), (AICSIM_TILES_2, uint64_t scale), (a, b, scale))
AICSIM_MOVE(TMOV_FP, (class, class, class), (AICSIM_TILES_3), (a, b, c))
// The third tile holds scales in the first form and is tmp in the others.
AICSIM_MOVE_WITH_OPTIONS(TMOV, (class, class, class), (AICSIM_TILES_3), (a, b, c))
AICSIM_ON_TILES(TMOV, 3)
AICSIM_INSTRUCTION(TMOV, (int kAxis, class...), (AICSIM_TILES_3),
                   (a, b, c, aicsim::option("GroupAxis", kAxis)))

AICSIM_MOVE_AT(TEXTRACT)
AICSIM_MOVE_AT(TINSERT)
// Two blocks of one source.
AICSIM_INSTRUCTION(TEXTRACT, (class...),
                   (AICSIM_TILES_3, uint16_t row0 = 0, uint16_t col0 = 0, uint16_t row1 = 0,
                    uint16_t col1 = 0),
                   (a, b, c, row0, col0, row1, col1))

AICSIM_ON_TILES(TFILLPAD, 2)
AICSIM_INSTRUCTION(TFILLPAD, (class, PadValue kPad), (AICSIM_TILES_2), (a, b, kPad))
AICSIM_INSTRUCTION(TFILLPAD, (TFillPadMode kMode, class...), (AICSIM_TILES_2), (a, b, kMode))
AICSIM_ON_TILES(TFILLPAD_INPLACE, 2)
AICSIM_ON_TILES(TFILLPAD_EXPAND, 2)

AICSIM_INSTRUCTION(TIMG2COL,
                   (class = void, class = void, SetFmatrixMode kMode = SetFmatrixMode::FMATRIX_A_MANUAL),
                   (AICSIM_TILES_2, uint16_t m = 0, uint16_t k = 0), (a, b, m, k, kMode))
AICSIM_CONV_SETTING(SETFMATRIX)
AICSIM_CONV_SETTING(SET_IMG2COL_RPT)
AICSIM_CONV_SETTING(SET_IMG2COL_PADDING)
// The option holds the abi::Type of the elements that the scale will produce.
AICSIM_INSTRUCTION(SET_QUANT_SCALAR, (class Out), (float scale),
                   (scale, aicsim::option("OutType", static_cast<int>(aicsim::kTypeOf<Out>))))
AICSIM_ON_TILES(SET_QUANT_VECTOR, 1)

AICSIM_MATMUL(TMATMUL, 3)
AICSIM_MATMUL(TMATMUL_ACC, 3)
AICSIM_MATMUL(TMATMUL_ACC, 4)
AICSIM_MATMUL(TMATMUL_BIAS, 4)
AICSIM_MATMUL(TMATMUL_MX, 5)
AICSIM_MATMUL(TMATMUL_MX, 6)
AICSIM_MATMUL(TGEMV, 3)
AICSIM_MATMUL(TGEMV_ACC, 4)
AICSIM_MATMUL(TGEMV_BIAS, 4)
AICSIM_MATMUL(TGEMV_MX, 5)
AICSIM_MATMUL(TGEMV_MX, 6)

AICSIM_ON_TILES_WITH(TPRINT, 1, PrintFormat::Width8_Precision4)
AICSIM_INSTRUCTION(TPRINT, (auto kFormat = PrintFormat::Width8_Precision4, class...), (aicsim::AnyTensor src),
                   (src, kFormat))
AICSIM_INSTRUCTION(TPRINT, (auto kFormat = PrintFormat::Width8_Precision4, class...),
                   (aicsim::AnyTile src, aicsim::AnyTensor tmp), (src, tmp, kFormat))

}  // namespace pto

#undef AICSIM_CONV_SETTING
#undef AICSIM_MATMUL
#undef AICSIM_MOVE_AT
#undef AICSIM_STORE
#undef AICSIM_MOVE
#undef AICSIM_MOVE_WITH_OPTIONS
