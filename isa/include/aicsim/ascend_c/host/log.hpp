// The logging and checking macros of host code. The first error is kept, to say why a call was refused.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <utility>

#include "aicsim/ascend_c/host/registry.hpp"

namespace aicsim::ascend_c {

// True the first time. It is asked before the message is made, so that aicsim knows how far the function
// came.
inline bool begins_complaint() {
    return !std::exchange(aicsim_operator_registry()->has_complained, true);
}

inline void complain(const char* format, ...) {
    char text[400];
    va_list values;
    va_start(values, format);
    std::vsnprintf(text, sizeof text, format, values);
    va_end(values);
    aicsim_operator_registry()->complaint = text;
}

}  // namespace aicsim::ascend_c

#define AICSIM_COMPLAIN(...)                                                               \
    do {                                                                                   \
        if (aicsim::ascend_c::begins_complaint()) aicsim::ascend_c::complain(__VA_ARGS__); \
    } while (0)
#define AICSIM_NOT_LOGGED(...) \
    do {                       \
    } while (0)
#define AICSIM_INVALID(who, ...) AICSIM_COMPLAIN("%s", "it finds invalid: " #__VA_ARGS__)

#define OP_LOGE(who, ...) AICSIM_COMPLAIN(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGE_LIBOPAPI_REPORT OP_LOGE
#define D_OP_LOGE OP_LOGE
#define REPORT_INNER_ERR_MSG OP_LOGE
#define REPORT_INNER_ERROR OP_LOGE
#define REPORT_PREDEFINED_ERR_MSG AICSIM_NOT_LOGGED
#define OP_LOGD AICSIM_NOT_LOGGED
#define OP_LOGI AICSIM_NOT_LOGGED
#define OP_LOGW AICSIM_NOT_LOGGED
#define OP_EVENT AICSIM_NOT_LOGGED
#define OP_LOGD_FULL AICSIM_NOT_LOGGED
#define D_OP_LOGD AICSIM_NOT_LOGGED
#define D_OP_LOGI AICSIM_NOT_LOGGED
#define D_OP_LOGW AICSIM_NOT_LOGGED
#define OpLogSub AICSIM_NOT_LOGGED
#define dlog_debug AICSIM_NOT_LOGGED
#define dlog_info AICSIM_NOT_LOGGED
#define dlog_warn AICSIM_NOT_LOGGED
#define DlogRecord AICSIM_NOT_LOGGED
#define AlogRecord AICSIM_NOT_LOGGED
#define dlog_error OP_LOGE
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_CONFIG AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_DTYPE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_FORMAT AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_GRAPH_NODE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_LISTSIZE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIM AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_STRIDE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_TENSORNUM AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_VALUE AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON AICSIM_INVALID
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_ATTR AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_ATTR_SIZE AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_INPUT AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE AICSIM_INVALID
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE AICSIM_INVALID

// Of the library's own tiling functions.
#define TILING_LOG_ERROR AICSIM_COMPLAIN
#define TILING_LOG_WARNING AICSIM_NOT_LOGGED
#define TILING_LOG_INFO AICSIM_NOT_LOGGED
#define TILING_LOG_DEBUG AICSIM_NOT_LOGGED
#define ASCENDC_HOST_ASSERT(holds, then, ...) OP_CHECK_IF(!(holds), AICSIM_COMPLAIN(__VA_ARGS__), then)

#define OP_CHECK_IF(fails, log, then) \
    do {                              \
        if (fails) {                  \
            log;                      \
            then;                     \
        }                             \
    } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif

enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR, DLOG_NULL, DLOG_EVENT = 16 };
enum { DLOG_TYPE_DEBUG, ASCENDCKERNEL = 57, OP = 63 };
inline int CheckLogLevel(int /*module*/, int level) {
    return level == DLOG_ERROR ? 1 : 0;
}
inline int AlogCheckDebugLevel(int module, int level) {
    return CheckLogLevel(module, level);
}
