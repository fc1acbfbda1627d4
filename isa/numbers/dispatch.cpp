#include "isa/numbers/dispatch.hpp"

namespace aicsim::isa::simd {

std::vector<Target> targets_of_host() {
    std::vector<Target> targets{Target::Baseline};
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("sse4.2")) return targets;
    targets.push_back(Target::Sse4);
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma"))
        return targets;
    targets.push_back(Target::Avx2);
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        targets.push_back(Target::Avx512);
    }
#endif
    return targets;
}

Target& current_target() {
    static Target target = targets_of_host().back();
    return target;
}

}  // namespace aicsim::isa::simd
