// The numbers by which the toolkit knows element types and formats.
#pragma once

// clang-format off
// With the bits of an element.
#define AICSIM_DATA_TYPES(X) \
    X(_FLOAT, 0, 32) X(_FLOAT16, 1, 16) X(_INT8, 2, 8) X(_INT32, 3, 32) X(_UINT8, 4, 8) X(_INT16, 6, 16) \
    X(_UINT16, 7, 16) X(_UINT32, 8, 32) X(_INT64, 9, 64) X(_UINT64, 10, 64) X(_DOUBLE, 11, 64) \
    X(_BOOL, 12, 8) X(_STRING, 13, 0) X(_COMPLEX64, 16, 64) X(_COMPLEX128, 17, 128) X(_QINT8, 18, 8) \
    X(_QINT16, 19, 16) X(_QINT32, 20, 32) X(_QUINT8, 21, 8) X(_QUINT16, 22, 16) X(_RESOURCE, 23, 0) \
    X(_DUAL_SUB_INT8, 14, 8) X(_DUAL_SUB_UINT8, 15, 8) X(_STRING_REF, 24, 0) X(_DUAL, 25, 0) \
    X(_VARIANT, 26, 0) X(_BF16, 27, 16) X(_UNDEFINED, 28, 0) X(_INT4, 29, 4) X(_UINT1, 30, 1) \
    X(_INT2, 31, 2) X(_UINT2, 32, 2) X(_COMPLEX32, 33, 32) X(_HIFLOAT8, 34, 8) X(_FLOAT8_E5M2, 35, 8) \
    X(_FLOAT8_E4M3FN, 36, 8) X(_FLOAT8_E8M0, 37, 8) X(_FLOAT6_E3M2, 38, 6) X(_FLOAT6_E2M3, 39, 6) \
    X(_FLOAT4_E2M1, 40, 4) X(_FLOAT4_E1M2, 41, 4) X(_MAX, 42, 0)
#define AICSIM_FORMATS(X) \
    X(_NCHW, 0) X(_NHWC, 1) X(_ND, 2) X(_NC1HWC0, 3) X(_FRACTAL_Z, 4) X(_NC1HWC0_C04, 12) \
    X(_FRACTAL_Z_C04, 13) X(_CHWN, 14) X(_HWCN, 16) X(_C1HWNCoC0, 25) X(_NDHWC, 27) X(_FRACTAL_ZZ, 28) \
    X(_FRACTAL_NZ, 29) X(_NCDHW, 30) X(_DHWCN, 31) X(_NDC1HWC0, 32) X(_FRACTAL_Z_3D, 33) X(_CN, 34) \
    X(_NC, 35) X(_DHWNC, 36) X(_RESERVED, 40) X(_ALL, 41) X(_NULL, 42) X(_NCL, 47) \
    X(_FRACTAL_NZ_C0_16, 50) X(_FRACTAL_NZ_C0_32, 51) X(_FRACTAL_NZ_C0_2, 52) X(_FRACTAL_NZ_C0_4, 53) \
    X(_FRACTAL_NZ_C0_8, 54) X(_END, 55) X(_MAX, 255)
// clang-format on

#define AICSIM_TYPE_CODE(name, code, bits) C_DT##name = (code),
#define AICSIM_FORMAT_CODE(name, code) C_FORMAT##name = (code),
enum { AICSIM_DATA_TYPES(AICSIM_TYPE_CODE) AICSIM_FORMATS(AICSIM_FORMAT_CODE) };
#undef AICSIM_TYPE_CODE
#undef AICSIM_FORMAT_CODE
