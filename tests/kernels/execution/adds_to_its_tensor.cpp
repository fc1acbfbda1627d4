// Adds slot 1 and AMOUNT to the element of slot 0 that PLACE names.
#include <pto/pto-inst.hpp>

#include "tensor.h"

extern "C" AICORE void kernel_entry(__gm__ int64_t* args) {
    const auto* tensor = reinterpret_cast<__gm__ ChipTensor*>(args[0]);
    reinterpret_cast<__gm__ int64_t*>(tensor->buffer.addr)[PLACE] += args[1] + AMOUNT;
}
