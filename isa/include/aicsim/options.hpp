// The enumerations that kernels pass to instructions, shared by the kernel headers and the library.
//
// An enumerator reaches a lowering as an Option whose label is the unqualified name of its type. Template
// options that are no enumerators have these labels:
//
//     NeedSetCtrl     TCVT          Descending  TCI             Exhausted   TMRGSORT
//     UpperOrLower    TTRI          Rounds      TRANDOM         Interleave  TQUANT
//     GroupAxis       TQUANT, TMOV
#pragma once

#include "aicsim/device_options.hpp"

namespace pto {

// Tiles and tensors.
AICSIM_OPTION(TileType, int, Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight, Ctrl)
AICSIM_OPTION(BLayout, int, RowMajor, ColMajor)
AICSIM_OPTION(SLayout, int, NoneBox, RowMajor, ColMajor)
AICSIM_OPTION(CompactMode, int, Null, Normal, RowPlusOne, RowAlignedPadding)
AICSIM_OPTION(TileLayoutCustom, uint8_t, ND, DN, NZ, ZN, ZZ, NONE)
AICSIM_OPTION(Layout, int, ND, DN, NZ, SCALE, MX_A_ND, MX_A_DN, MX_A_ZZ, MX_B_ND, MX_B_DN, MX_B_NN, HIF4_A_ZZ,
              HIF4_B_NN, NC1HWC0, GNC1HWC0, NCHW, GNCHW, NHWC, NDC1HWC0, NCDHW, FRACTAL_Z, FRACTAL_Z_S16S8,
              FRACTAL_Z_3D, MAX)
// A custom value is CustomBase plus the element's own bits.
AICSIM_OPTION(PadValue, uint64_t, Null, Zero, Max, Min, CustomBase = uint64_t{1} << 32)

// Moves and the cube.
AICSIM_OPTION(STPhase, uint8_t, Unspecified = 0, Partial = 2, Final = 3)
AICSIM_OPTION(AccPhase, uint8_t, Unspecified = 0, Unknown = 0, Partial = 2, Final = 3)
AICSIM_OPTION(AccToVecMode, uint8_t, SingleModeVec0, SingleModeVec1, DualModeSplitM, DualModeSplitN)
AICSIM_OPTION(TLoadL2Hint, uint8_t, NormalFirstVictim, NormalLastVictim, NormalPersistent, NotAllocKeep = 4,
              NotAllocClean, NotAllocDrop)
AICSIM_OPTION(TStoreL2Hint, uint8_t, NormalFirstVictim, NormalLastVictim, NormalPersistent, NotAllocClean = 4)
AICSIM_OPTION(ReluPreMode, uint8_t, NoRelu, NormalRelu)
AICSIM_OPTION(AtomicType, uint8_t, AtomicNone, AtomicAdd)
AICSIM_OPTION(TFillPadMode, uint8_t, Normal, InPlace, Expand)
AICSIM_OPTION(TInsertMode, uint8_t, SPLIT2 = 2, SPLIT4 = 3)
AICSIM_OPTION(TCopyMode, uint8_t, SHALLOW_COPY, DEEP_COPY)
AICSIM_OPTION(SetFmatrixMode, int, FMATRIX_A_AUTO, FMATRIX_B_AUTO, FMATRIX_A_MANUAL, FMATRIX_B_MANUAL)
AICSIM_OPTION(LayoutMode_t, uint8_t, NZ2NZ, NZ2ND, NZ2DN)
AICSIM_OPTION(DequantType, int, SCALAR, TENSOR)
AICSIM_UNSCOPED_OPTION(ClipReluMode_t, uint32_t, NOCLIP_RELU, CLIP_RELU)

// Arithmetic.
AICSIM_OPTION(CmpMode, uint8_t, EQ, NE, LT, LE, GT, GE)
AICSIM_OPTION(RoundMode, uint8_t, CAST_NONE, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC,
              CAST_ODD)
AICSIM_OPTION(SaturationMode, uint8_t, ON, OFF)
AICSIM_OPTION(PowAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(DivAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(SqrtAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(RsqrtAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(RecipAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(ExpAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(LogAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(FmodAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(FmodSAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(RemAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_OPTION(RemSAlgorithm, uint8_t, DEFAULT, HIGH_PRECISION)
AICSIM_UNSCOPED_OPTION(VFImplKind, unsigned, VFIMPL_DEFAULT, VFIMPL_1D_NO_POST_UPDATE,
                       VFIMPL_2D_NO_POST_UPDATE, VFIMPL_1D_POST_UPDATE, VFIMPL_2D_POST_UPDATE)

// Quantisation.
AICSIM_OPTION(QuantType, int, MXFP8, MXFP4_E2M1, INT8_SYM, INT8_ASYM)
AICSIM_OPTION(QuantScaleAlg, int, OCP, NV)
AICSIM_OPTION(MxQuantAlg, int, OcpMxFp8E4M3, NvMxFp8E4M3, OcpMxFp4E2M1, NvMxFp4E2M1, Hif4)
AICSIM_OPTION(VecStoreMode, int, ND, NZ)

// Gathers and scatters. A mask pattern is read from the right: P0001 takes the first of every four.
AICSIM_OPTION(MaskPattern, uint8_t, P0101 = 1, P1010, P0001, P0010, P0100, P1000, P1111)
AICSIM_OPTION(GatherAxis, uint8_t, GATHER_ROW, GATHER_COL)
AICSIM_OPTION(GatherOOB, uint8_t, Undefined, Clamp, Wrap, Zero)
AICSIM_OPTION(GatherExec, uint8_t, Scalar, Simt)
AICSIM_OPTION(ScatterAxis, uint8_t, SCATTER_ROW, SCATTER_COL)
AICSIM_OPTION(ScatterAtomicOp, uint8_t, None, Add, Max, Min)
AICSIM_OPTION(ScatterOOB, uint8_t, Undefined, Skip, Clamp, Wrap)
AICSIM_OPTION(ScatterConflict, uint8_t, Last, Default)
AICSIM_OPTION(Coalesce, uint8_t, Row, Elem)
AICSIM_OPTION(HistByte, uint8_t, BYTE_0, BYTE_1, BYTE_2, BYTE_3)

AICSIM_OPTION(SyncAllMode, uint8_t, Hard, Soft)
AICSIM_OPTION(SyncCoreType, uint8_t, AIVOnly, AICOnly, Mix)
AICSIM_OPTION(PrintFormat, uint8_t, Width8_Precision4, Width8_Precision2, Width10_Precision6)

// TMRGSORT gets it as an Object with this label.
struct MrgSortExecutedNumList {
    uint16_t mrgSortList0;
    uint16_t mrgSortList1;
    uint16_t mrgSortList2;
    uint16_t mrgSortList3;
};

}  // namespace pto
