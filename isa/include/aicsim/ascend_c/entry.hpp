// What the build generates around an entry: its kind of core, its workspace, and the way to its tiling.
#pragma once

#include "aicsim/device.hpp"

namespace aicsim::ascend_c {

AICSIM_UNTRACED inline abi::Space space_of(uint8_t position) {
    using AscendC::TPosition;
    switch (static_cast<TPosition>(position)) {
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1:
        case TPosition::TSCM:
            return abi::Space::L1;
        case TPosition::A2:
            return abi::Space::L0A;
        case TPosition::B2:
            return abi::Space::L0B;
        case TPosition::CO1:
            return abi::Space::L0C;
        case TPosition::C2:
            return abi::Space::Bias;
        case TPosition::C2PIPE2GM:
            return abi::Space::Scaling;
        default:
            return abi::Space::Ub;
    }
}

constexpr int cubes_of(KernelMetaType kind) {
    return kind == KERNEL_TYPE_AIV_ONLY || kind == KERNEL_TYPE_MIX_AIV_1_0 ? 0 : 1;
}

constexpr int vectors_of(KernelMetaType kind) {
    return kind == KERNEL_TYPE_MIX_AIC_1_2                                   ? 2
           : kind == KERNEL_TYPE_AIC_ONLY || kind == KERNEL_TYPE_MIX_AIC_1_0 ? 0
                                                                             : 1;
}

// The debug information gives the fields of the struct through its parameter.
template <class Tiling>
const Tiling* as_tiling(const Tiling* bytes) {
    return bytes;
}

template <class Tiling>
const Tiling* tiling_at(const void* bytes) {
    return as_tiling(static_cast<const Tiling*>(bytes));
}

}  // namespace aicsim::ascend_c

#define AICSIM_JOINED(first, second) first##second
#define AICSIM_NUMBERED(name, number) AICSIM_JOINED(name, number)
#define AICSIM_TASK_TYPE_AS(Name, kind) \
    AICSIM_RUNS_ON(Name, aicsim::ascend_c::cubes_of(kind), aicsim::ascend_c::vectors_of(kind), true)
#define AICSIM_TASK_TYPE(Name, kind) AICSIM_TASK_TYPE_AS(Name, kind)

#undef KERNEL_TASK_TYPE_DEFAULT
#define KERNEL_TASK_TYPE_DEFAULT(kind) AICSIM_TASK_TYPE(AICSIM_NUMBERED(AicsimTaskType, __COUNTER__), kind)
#undef KERNEL_TASK_TYPE
#define KERNEL_TASK_TYPE(key, kind)              \
    if (TILING_KEY_VAR == (key)) {               \
        AICSIM_TASK_TYPE(AicsimKeyedType, kind); \
    }

#undef REGISTER_TILING_FOR_TILINGKEY
#define REGISTER_TILING_FOR_TILINGKEY(condition, Tiling)
#undef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(Tiling) using AicsimTiling [[maybe_unused]] = Tiling

#define GET_TILING_DATA_WITH_STRUCT(Tiling, name, bytes) \
    Tiling name = *aicsim::ascend_c::tiling_at<Tiling>(bytes);
#define GET_TILING_DATA(name, bytes) GET_TILING_DATA_WITH_STRUCT(AicsimTiling, name, bytes)
#define GET_TILING_DATA_PTR_WITH_STRUCT(Tiling, name, bytes) \
    auto* name = const_cast<Tiling*>(aicsim::ascend_c::tiling_at<Tiling>(bytes));
#define GET_TILING_DATA_MEMBER(Tiling, member, name, bytes) \
    auto name = aicsim::ascend_c::tiling_at<Tiling>(bytes)->member;
#define GET_TILING_DATA_MEMBER_ADDR(Tiling, member, name, bytes) \
    uint8_t* name = reinterpret_cast<uint8_t*>(bytes) + __builtin_offsetof(Tiling, member);
#define __tiling_data_ptr__
#define COPY_TILING_WITH_STRUCT(Tiling, bytes, name) \
    const Tiling* name = reinterpret_cast<const Tiling*>(bytes);

inline void copy_data_align64(uint8_t* to, const uint8_t* from, int64_t bytes) {
    for (int64_t i = 0; i < bytes; ++i) to[i] = from[i];
}

// aicsim puts one of these at the start of an entry. An operator sees only its own part of the workspace.
#define AICSIM_SYSTEM_WORKSPACE(workspace) AscendC::SetSysWorkspaceForce((uint8_t*)(workspace));
#define AICSIM_OPERATOR_WORKSPACE(workspace) \
    AICSIM_SYSTEM_WORKSPACE(workspace)       \
    (workspace) = (decltype(workspace))AscendC::GetUserWorkspace((uint8_t*)(workspace));
