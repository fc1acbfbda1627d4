// The families of intrinsics whose names spell out their options, for the kernel headers and the lowerings.
#pragma once

// clang-format off

// vconv_<from>2<to>, then the rounding: r to nearest even, a away from zero, f floor, c ceiling, z towards
// zero, o to odd.
#define AICSIM_ROUNDINGS(X, name) X(name##r) X(name##a) X(name##f) X(name##c) X(name##z)
#define AICSIM_CONVERSIONS(X)                                                                         \
    AICSIM_ROUNDINGS(X, vconv_f322f32) AICSIM_ROUNDINGS(X, vconv_f322f16)                             \
    AICSIM_ROUNDINGS(X, vconv_f322bf16) AICSIM_ROUNDINGS(X, vconv_f322s64)                            \
    AICSIM_ROUNDINGS(X, vconv_f322s32) AICSIM_ROUNDINGS(X, vconv_f322s16)                             \
    AICSIM_ROUNDINGS(X, vconv_f162s32) AICSIM_ROUNDINGS(X, vconv_f162s16)                             \
    AICSIM_ROUNDINGS(X, vconv_f162s8) AICSIM_ROUNDINGS(X, vconv_f162u8)                               \
    AICSIM_ROUNDINGS(X, vconv_f162s4) AICSIM_ROUNDINGS(X, vconv_bf162s32)                             \
    AICSIM_ROUNDINGS(X, vconv_s642f32) AICSIM_ROUNDINGS(X, vconv_s322f32)                             \
    AICSIM_ROUNDINGS(X, vconv_s162f16)                                                                \
    X(vconv_f322f16) X(vconv_f322f16o) X(vconv_f162f32) X(vconv_f162s8) X(vconv_f162u8)               \
    X(vconv_f162s4) X(vconv_bf162f32) X(vconv_s642s32) X(vconv_s322f32) X(vconv_s322s64)              \
    X(vconv_s322s16) X(vconv_s162f32) X(vconv_s162f16) X(vconv_s82f16) X(vconv_u82f16) X(vconv_s42f16)

#define AICSIM_RELATIONS(X, name) X(name##eq) X(name##ne) X(name##lt) X(name##le) X(name##gt) X(name##ge)

// clang-format on
