// The interface on which the Python package is built. A function that fails returns null or a negative
// number, and aicsim_text then gives the cause. A list of settings is names and values in turn, ended by
// null.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)
typedef struct aicsim_argument {
    const char* name;  // as `--arg` takes it, or a position
    const char* text;  // a number or "null"; for an array, the name of its element type
    void* data;        // of an array, which is dense and row-major
    const uint64_t* shape;
    size_t rank;
    size_t element_bytes;  // zero for what is no array
    int is_writable;
} aicsim_argument;

// Of this thread's latest call, and valid until its next.
const char* aicsim_text(void);
const char* aicsim_json(void);

// Settings: arch, chip, entry, core, values, and any number of include and define.
void* aicsim_kernel_open(const char* file, const char* const* settings);
// Settings: blocks, timeout, trace, schedule, trap, gather. Leaves the reports of `aicsim run` in aicsim_text
// and aicsim_json.
int aicsim_kernel_launch(const void* kernel, const aicsim_argument* arguments, size_t count,
                         const char* const* settings);
void aicsim_kernel_close(void* kernel);

// As `aicsim exec` gathers launches, with the report options of AICSIM_OPTIONS. Leaves in aicsim_text the
// variables to set, each as NAME=VALUE on a line.
void* aicsim_gathering_open(const char* record);
// Both return the exit status, and leave the report in aicsim_text. The second frees the gathering.
int aicsim_gathering_judge(void* gathering, const char* test);
int aicsim_gathering_close(void* gathering);

// Leaves in aicsim_text a folder of the cache.
int aicsim_cache_shelf(const char* name);
// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
