// What all ACL functions share: the lock, and the way they fail.
#pragma once

#include <functional>

#include "acl/acl.h"
#include "tools/runtime/device.hpp"

namespace aicsim::runtime {

// A Failure becomes the result, the text of aclGetRecentErrMsg and a line on standard error, since programs
// seldom look at either.
aclError acl_call(const char* function, const std::function<void(Device&)>& work);

// Throws Failure with the message if the condition does not hold.
void require(bool condition, const std::string& message);

// For a result that is passed by pointer.
template <class T>
T& output(T* pointer) {
    require(pointer != nullptr, "the pointer for the result is null");
    return *pointer;
}

}  // namespace aicsim::runtime
