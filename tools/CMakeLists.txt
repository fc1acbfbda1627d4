# One shared library, so that compiled kernels find the simulator's entry points in any host process.
add_library(aicsim_library SHARED)
set_target_properties(aicsim_library PROPERTIES OUTPUT_NAME aicsim)
target_link_libraries(aicsim_library PUBLIC aicsim_isa aicsim_models aicsim_sim aicsim_traces)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS aicsim/*.cpp)
add_executable(aicsim ${program_sources})
target_link_libraries(aicsim PRIVATE aicsim_library CLI11::CLI11)
target_compile_definitions(aicsim PRIVATE AICSIM_VERSION="${PROJECT_VERSION}")
