#include <pto/pto-inst.hpp>

extern "C" AICORE void kernel_entry(__gm__ int64_t* /*args*/) {
    pipe_barrier(PIPE_ALL);
}
