// What the device compiler and the operator build give to Ascend C, around the vendor's own headers.
#pragma once

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "aicsim/ascend_c/hooks.hpp"
#include "aicsim/ascend_c/words.hpp"
#include "aicsim/device.hpp"

// The library would define it again in each file of a program.
inline uint64_t g_tilingKey = 0;
#define TILING_KEY_VAR g_tilingKey

// clang-format off
#include <kernel_operator.h>
#include "aicsim/ascend_c/entry.hpp"
// clang-format on
