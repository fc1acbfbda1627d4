#include "isa/architecture.hpp"

namespace aicsim::isa {
namespace {

constexpr uint64_t kKeepsInfinityAndNan = uint64_t{1} << 48U;
constexpr uint64_t kRegisterDecidesSaturation = uint64_t{1} << 60U;

constexpr std::array<Architecture, kArchs.size()> kArchitectures{{
    {
        .name = "a2a3",
        .compiler_names = {"dav-c220", "dav-2201"},
        .cce_version = "220",
        .npu_arch = "2201",
        .vector_stack_bytes = 0,
        .api_scratch_bytes = 0,
        .cube_build_has_scheduler = false,
        .has_ffts_address = true,
        .extra_padding_bytes = 32,
        .clusters_per_die = 25,
        .cluster_shares_memories = false,
        .has_intra_block_flags = false,
        .pipes_wait_across_cores = false,
        .l1_reaches_gm = true,
        .vector_unit = VectorUnit::Repeats,
        .fixed_ctrl_bits = kKeepsInfinityAndNan,
        .left_factor_is_by_rows = true,
        .has_narrow_floats = false,
        .has_microscaling = false,
        .fixpipe_arranges_freely = false,
        .tf32_dropped_bits = 12,
        .scaling_burst_bytes = 128,
        .moves_by_strides = false,
        .load_converts_layouts = false,
        .has_second_img2col_set = false,
        .pipes_open_with_credits = false,
        .puts_through_scratch = false,
        .fences_scaling_table = true,
    },
    {
        .name = "a5",
        .compiler_names = {"dav-c310", "dav-3101", "dav-3510"},
        .cce_version = "310",
        .npu_arch = "3510",
        .vector_stack_bytes = 6 * 1024,
        .api_scratch_bytes = 2 * 1024,
        .cube_build_has_scheduler = true,
        .has_ffts_address = false,
        .extra_padding_bytes = 0,
        .clusters_per_die = 18,
        .cluster_shares_memories = true,
        .has_intra_block_flags = true,
        .pipes_wait_across_cores = true,
        .l1_reaches_gm = false,
        .vector_unit = VectorUnit::Registers,
        .fixed_ctrl_bits = kKeepsInfinityAndNan | kRegisterDecidesSaturation,
        .left_factor_is_by_rows = false,
        .has_narrow_floats = true,
        .has_microscaling = true,
        .fixpipe_arranges_freely = true,
        .tf32_dropped_bits = 13,
        .scaling_burst_bytes = 64,
        .moves_by_strides = true,
        .load_converts_layouts = true,
        .has_second_img2col_set = true,
        .pipes_open_with_credits = true,
        .puts_through_scratch = true,
        .fences_scaling_table = false,
    },
}};

}  // namespace

const Architecture& architecture_of(Arch arch) {
    return kArchitectures[static_cast<size_t>(arch)];
}

}  // namespace aicsim::isa
