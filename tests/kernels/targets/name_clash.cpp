// Defines a name that pto-isa has had since May 2026.
#include <pto/pto-inst.hpp>
using namespace pto;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;  // legal with pto-isa before 51ed547e (May 2026)

extern "C" __global__ AICORE void meet() {
    ffts_cross_core_sync(PIPE_MTE3, 1 | (SYNC_AIV_ONLY_ALL << 8));
    wait_flag_dev(SYNC_AIV_ONLY_ALL);
}
