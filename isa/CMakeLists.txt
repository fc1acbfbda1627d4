aicsim_add_layer(aicsim_isa)

# Highway's headers without its library; see numbers/dispatch.hpp, which also names the targets to compile.
target_include_directories(aicsim_isa SYSTEM PRIVATE ${Highway_INCLUDE_DIRS})
target_compile_definitions(aicsim_isa PRIVATE HWY_IS_DEBUG_BUILD=0
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
