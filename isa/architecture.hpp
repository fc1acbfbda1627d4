// What each target is like. Code asks for a capability, never for a target's name, so a new target is a new
// row. Sizes and costs, which vary from part to part, are in models/targets.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace aicsim::isa {

enum class Arch : uint8_t { A2A3, A5 };

inline constexpr std::array kArchs{Arch::A2A3, Arch::A5};
inline constexpr Arch kDefaultArch = Arch::A2A3;

constexpr Arch next_arch(Arch arch) {
    return kArchs.at((static_cast<size_t>(arch) + 1) % kArchs.size());
}

// pto-isa has a set of vector routines for each.
enum class VectorUnit : uint8_t {
    Repeats,    // an instruction streams 256-byte repeats through UB, under a mask
    Registers,  // a loop loads, combines and stores vector registers
};

struct Architecture {
    std::string_view name;

    // To the device compiler.
    std::array<std::string_view, 3> compiler_names;
    std::string_view cce_version, npu_arch;
    // At the top of UB, unless an option of the compiler frees them.
    uint64_t vector_stack_bytes, api_scratch_bytes;
    bool cube_build_has_scheduler;  // for cross-core flags, in a kernel that is built for cube cores alone

    // To the host's runtime.
    bool has_ffts_address;
    uint64_t extra_padding_bytes;  // that aclrtMalloc adds, after it has rounded up

    // Topology.
    int clusters_per_die;
    bool cluster_shares_memories;  // the cube core reaches both UBs, and the vector cores its L1
    bool has_intra_block_flags;    // between the cube core and each vector core, apart
    bool pipes_wait_across_cores;  // a cross-core wait may hold one pipe, and not S
    bool l1_reaches_gm;

    // The vector unit.
    VectorUnit vector_unit;
    uint64_t fixed_ctrl_bits;  // in the only mode that is modelled

    // The cube and FIX.
    bool left_factor_is_by_rows;  // L0A keeps the fractals of one row together
    bool has_narrow_floats;       // of 8 bits and of 4
    bool has_microscaling;
    bool fixpipe_arranges_freely;  // it also writes plain tiles and images, and keeps 32-bit sums
    int tf32_dropped_bits;
    int scaling_burst_bytes;

    // Transfers.
    bool moves_by_strides;  // and any number of bytes, in nested loops; else whole bursts with gaps between
    bool load_converts_layouts;  // from DN and from plain images
    bool has_second_img2col_set;

    // pto-isa's ways on it.
    bool pipes_open_with_credits;
    bool puts_through_scratch;  // TPUT_ASYNC
    bool fences_scaling_table;
};

const Architecture& architecture_of(Arch arch);

}  // namespace aicsim::isa
