// What a framework's stand-in needs of the runtime, beyond ACL.
#pragma once

#include "acl/acl.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)
// A handle for the default stream that is not null.
aclrtStream aicsim_default_stream(void);

// As from a caching allocator: blocks are padded to 512 bytes, and keep their bytes for a while once freed.
aclError aicsim_allocate_tensor(void** pointer, size_t bytes);
aclError aicsim_free_tensor(void* pointer);

// Announces an operation on the stream that the caller is about to make on a tensor. `shape` and `strides`
// are in elements.
aclError aicsim_touch_tensor(const char* operation, aclrtStream stream, const void* data,
                             size_t element_bytes, const int64_t* shape, const int64_t* strides, size_t rank,
                             int writes);
// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif
