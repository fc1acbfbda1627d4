// The checked memory functions that come with the device's toolkit.
#pragma once

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define EOK 0
typedef int errno_t;  // NOLINT(modernize-use-using)

static inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
    if (!to || !from) return EINVAL;
    if (bytes > room) return ERANGE;
    memcpy(to, from, bytes);
    return EOK;
}

static inline errno_t memset_s(void* to, size_t room, int value, size_t bytes) {
    if (!to) return EINVAL;
    memset(to, value, bytes < room ? bytes : room);
    return bytes > room ? ERANGE : EOK;
}

static inline errno_t strcat_s(char* to, size_t room, const char* from) {
    if (!to || !from) return EINVAL;
    return memcpy_s(to + strlen(to), room - strlen(to), from, strlen(from) + 1);
}

#define sprintf_s snprintf
#define snprintf_s(to, room, most, ...) snprintf(to, room, __VA_ARGS__)
#define vsnprintf_s(to, room, most, format, values) vsnprintf(to, room, format, values)
