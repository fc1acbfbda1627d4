// The vector instructions that reduce, broadcast or rearrange.
#pragma once

#include "aicsim/pto/declare.hpp"

namespace pto {

// Reducing. The four-tile arg forms also give the values.
AICSIM_ON_TILES(TROWSUM, 3)
AICSIM_ON_TILES(TROWPROD, 3)
AICSIM_ON_TILES(TROWMAX, 3)
AICSIM_ON_TILES(TROWMIN, 3)
AICSIM_ON_TILES(TCOLSUM, 2)
AICSIM_ON_TILES(TCOLPROD, 2)
AICSIM_ON_TILES(TCOLMAX, 2)
AICSIM_ON_TILES(TCOLMIN, 2)
AICSIM_ON_TILES(TPAIRREDUCESUM, 2)
AICSIM_INSTRUCTION(TCOLSUM, (class...), (AICSIM_TILES_3, bool binary), (a, b, c, binary))
AICSIM_ON_TILES(TROWARGMAX, 3)
AICSIM_ON_TILES(TROWARGMAX, 4)
AICSIM_ON_TILES(TROWARGMIN, 3)
AICSIM_ON_TILES(TROWARGMIN, 4)
AICSIM_ON_TILES(TCOLARGMAX, 3)
AICSIM_ON_TILES(TCOLARGMAX, 4)
AICSIM_ON_TILES(TCOLARGMIN, 3)
AICSIM_ON_TILES(TCOLARGMIN, 4)
AICSIM_INSTRUCTION(THISTOGRAM, (HistByte kByte, class...), (AICSIM_TILES_3), (a, b, c, kByte))

// Broadcasting. A fourth tile is tmp.
AICSIM_ON_TILES(TROWEXPAND, 2)
AICSIM_ON_TILES(TCOLEXPAND, 2)
AICSIM_ON_TILES(TROWEXPANDADD, 3)
AICSIM_ON_TILES(TROWEXPANDADD, 4)
AICSIM_ON_TILES(TROWEXPANDSUB, 3)
AICSIM_ON_TILES(TROWEXPANDSUB, 4)
AICSIM_ON_TILES(TROWEXPANDMUL, 3)
AICSIM_ON_TILES(TROWEXPANDMUL, 4)
AICSIM_ON_TILES(TROWEXPANDMAX, 3)
AICSIM_ON_TILES(TROWEXPANDMAX, 4)
AICSIM_ON_TILES(TROWEXPANDMIN, 3)
AICSIM_ON_TILES(TROWEXPANDMIN, 4)
AICSIM_ON_TILES(TROWEXPANDEXPDIF, 3)
AICSIM_ON_TILES(TROWEXPANDEXPDIF, 4)
AICSIM_ON_TILES(TCOLEXPANDADD, 3)
AICSIM_ON_TILES(TCOLEXPANDSUB, 3)
AICSIM_ON_TILES(TCOLEXPANDMUL, 3)
AICSIM_ON_TILES(TCOLEXPANDMAX, 3)
AICSIM_ON_TILES(TCOLEXPANDMIN, 3)
AICSIM_ON_TILES(TCOLEXPANDEXPDIF, 3)
AICSIM_ON_TILES_WITH(TROWEXPANDDIV, 3, DivAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TROWEXPANDDIV, 4, DivAlgorithm::DEFAULT)
AICSIM_ON_TILES_WITH(TCOLEXPANDDIV, 3, DivAlgorithm::DEFAULT)

// Combining tiles whose valid shapes differ.
AICSIM_ON_TILES(TPARTADD, 3)
AICSIM_ON_TILES(TPARTMUL, 3)
AICSIM_ON_TILES(TPARTMAX, 3)
AICSIM_ON_TILES(TPARTMIN, 3)
AICSIM_ON_TILES(TPARTARGMAX, 6)
AICSIM_ON_TILES(TPARTARGMIN, 6)

// Rearranging.
AICSIM_ON_TILES(TTRANS, 3)
AICSIM_ON_TILES(TCONCAT, 3)
AICSIM_ON_TILES(TCONCAT, 5)
AICSIM_ON_TILES(TCONCAT, 6)
AICSIM_ON_TILES(TINTERLEAVE, 4)
AICSIM_ON_TILES(TDEINTERLEAVE, 3)
AICSIM_ON_TILES(TDEINTERLEAVE, 4)

// Gathering and scattering.
AICSIM_ON_TILES(TGATHER, 4)
AICSIM_INSTRUCTION(TGATHER,
                   (class = void, class = void, MaskPattern kPattern = MaskPattern::P1111,
                    auto kAxis = GatherAxis::GATHER_ROW),
                   (AICSIM_TILES_2), (a, b, kPattern, kAxis))
AICSIM_INSTRUCTION(TGATHER, (class, class, class, class, class, CmpMode kMode), (AICSIM_TILES_5, int offset),
                   (a, b, c, d, e, offset, kMode))
AICSIM_ON_TILES(TGATHERB, 3)
AICSIM_ON_TILES(TSCATTER, 3)
AICSIM_INSTRUCTION(TSCATTER,
                   (MaskPattern kPattern = MaskPattern::P1111, auto kAxis = ScatterAxis::SCATTER_ROW,
                    class...),
                   (AICSIM_TILES_2), (a, b, kPattern, kAxis))
AICSIM_INSTRUCTION(MGATHER, (auto... kOptions),
                   (aicsim::AnyTile dst, aicsim::AnyTensor table, aicsim::AnyTile indices),
                   (dst, table, indices, kOptions...))
AICSIM_INSTRUCTION(MGATHER, (auto... kOptions),
                   (aicsim::AnyTile dst, aicsim::AnyTensor table, aicsim::AnyTensor indices),
                   (dst, table, indices, kOptions...))
AICSIM_INSTRUCTION(MGATHER, (auto... kOptions),
                   (aicsim::AnyTile dst, aicsim::AnyTensor table, aicsim::AnyTensor indices,
                    aicsim::AnyTensor scratch),
                   (dst, table, indices, scratch, kOptions...))
AICSIM_INSTRUCTION(MSCATTER, (auto... kOptions),
                   (aicsim::AnyTensor table, aicsim::AnyTile src, aicsim::AnyTile indices),
                   (table, src, indices, kOptions...))

// Sorting.
AICSIM_ON_TILES(TSORT32, 3)
AICSIM_ON_TILES(TSORT32, 4)
AICSIM_INSTRUCTION(TMRGSORT, (class...), (AICSIM_TILES_2, uint32_t run_length), (a, b, run_length))
#define AICSIM_MERGE(types, count)                                                                      \
    AICSIM_INSTRUCTION(TMRGSORT, (AICSIM_LIST types, bool kExhausted),                                  \
                       (aicsim::AnyTile dst, MrgSortExecutedNumList & executed, AICSIM_TILES_##count),  \
                       (dst, aicsim::object("MrgSortExecutedNumList", &executed), AICSIM_NAMES_##count, \
                        aicsim::option("Exhausted", kExhausted)))
AICSIM_MERGE((class, class, class, class), 3)
AICSIM_MERGE((class, class, class, class, class), 4)
AICSIM_MERGE((class, class, class, class, class, class), 5)
#undef AICSIM_MERGE

// Generating.
AICSIM_INSTRUCTION(TCI, (class, class T, int kDescending), (aicsim::AnyTile dst, T start),
                   (dst, start, aicsim::option("Descending", kDescending)))
AICSIM_INSTRUCTION(TCI, (class, class, class T, int kDescending),
                   (aicsim::AnyTile dst, T start, aicsim::AnyTile tmp),
                   (dst, start, tmp, aicsim::option("Descending", kDescending)))
AICSIM_INSTRUCTION(TTRI, (class, int kUpper), (aicsim::AnyTile dst, int diagonal),
                   (dst, diagonal, aicsim::option("UpperOrLower", kUpper)))
AICSIM_INSTRUCTION(TRANDOM, (uint16_t kRounds = 10, class...),
                   (aicsim::AnyTile dst, TRandomKey& key, TRandomCounter& counter),
                   (dst, aicsim::object("TRandomKey", key), aicsim::object("TRandomCounter", counter),
                    aicsim::option("Rounds", kRounds)))

}  // namespace pto
