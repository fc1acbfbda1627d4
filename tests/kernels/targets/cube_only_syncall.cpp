// On a2a3 a hard SYNCALL hangs in a build for cube cores alone.
#include <pto/pto-inst.hpp>
using namespace pto;
extern "C" __global__ AICORE void k(__gm__ uint64_t* ffts) {
    set_ffts_base_addr((uint64_t)ffts);
    SYNCALL<SyncCoreType::AICOnly>();
}
#ifdef HOST
int main() {
    k<<<4, nullptr, nullptr>>>(nullptr);
}
#endif
