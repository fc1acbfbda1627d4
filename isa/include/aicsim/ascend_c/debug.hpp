// Stands in for the library's printing and assertions, which go through a buffer that the runtime reads.
#pragma once

#include <stdio.h>

#include "aicsim/device.hpp"

namespace __asc_aicore {

using ::printf;

template <class... Values>
void PRINTF(const char* format, Values... values) {
    printf(format, values...);
}
template <class... Values>
void printf_impl(const char* format, Values... values) {
    printf(format, values...);
}
template <class... Values>
void printf_impl_assert(const char* format, Values... values) {
    cce::printf(format, values...);
}

}  // namespace __asc_aicore

// Dumps are off, as in a release build.
template <class Element = void, class... Operands>
void asc_dump(Operands... /*operands*/) {}
#define AICSIM_NO_DUMP(name)                           \
    template <class Element = void, class... Operands> \
    void name(Operands... /*operands*/) {}
namespace __asc_aicore {
AICSIM_NO_DUMP(asc_dump_gm)
AICSIM_NO_DUMP(asc_dump_ubuf)
AICSIM_NO_DUMP(asc_dump_cbuf)
AICSIM_NO_DUMP(asc_dump_l1buf)
AICSIM_NO_DUMP(asc_dump_shape_impl)
}  // namespace __asc_aicore
#undef AICSIM_NO_DUMP
using namespace __asc_aicore;

#undef assert
#define assert(condition, ...) ((condition) ? void() : void(aicsim::call("ascend_c.assert")))
#define ascendc_assert assert
