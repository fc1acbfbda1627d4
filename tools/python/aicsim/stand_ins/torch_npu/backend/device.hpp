// The device "npu" of torch, on aicsim's runtime.
#pragma once

#include <c10/core/Allocator.h>
#include <c10/core/Stream.h>

#include "aicsim/framework.h"

namespace aicsim::torch_backend {

c10::Allocator* device_allocator();
aclrtStream current_stream();
// Throws what torch raises as a RuntimeError.
void check(aclError status);

}  // namespace aicsim::torch_backend
