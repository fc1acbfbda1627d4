// The simpler runtime reports a task done as soon as it returns, so a kernel ends with pipe_sync().
#pragma once

// Waits for the core's stores to GM.
inline void pipe_sync() {
#ifdef __DAV_CUBE__
    constexpr pipe_t kStorePipe = PIPE_FIX;
#else
    constexpr pipe_t kStorePipe = PIPE_MTE3;
#endif
    set_flag(kStorePipe, PIPE_S, EVENT_ID7);
    wait_flag(kStorePipe, PIPE_S, EVENT_ID7);
}
