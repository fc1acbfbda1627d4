// A small library in the style of Ascend C, through which the tests reach aicsim's layer for the vendor's.
#pragma once

#include "basic_api/kernel_calls.h"
#include "basic_api/kernel_tpipe.h"
#include "impl/basic_api/kfc/mailbox.h"
