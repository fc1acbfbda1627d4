// What the device compiler and the operator build give to Ascend C, around the vendor's own headers.
#pragma once

#include <math.h>
#include <stdio.h>

#include "aicsim/ascend_c/hooks.hpp"
#include "aicsim/ascend_c/words.hpp"
#include "aicsim/device.hpp"
// clang-format off
#include <kernel_operator.h>
#include "aicsim/ascend_c/entry.hpp"
// clang-format on
