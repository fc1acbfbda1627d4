# One shared library, so that compiled kernels find the simulator's entry points in any host process.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS api/*.cpp runtime/*.cpp)
add_library(aicsim_library SHARED ${library_sources})
target_include_directories(aicsim_library PUBLIC api/include)
aicsim_compile_by_folder(aicsim_library)
add_library(aicsim::aicsim ALIAS aicsim_library)
set_target_properties(aicsim_library PROPERTIES OUTPUT_NAME aicsim)
target_link_libraries(aicsim_library PUBLIC aicsim_isa aicsim_models aicsim_sim aicsim_traces)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS aicsim/*.cpp)
add_executable(aicsim ${program_sources})
aicsim_compile_by_folder(aicsim)
target_link_libraries(aicsim PRIVATE aicsim_library CLI11::CLI11)
target_compile_definitions(aicsim PRIVATE AICSIM_VERSION="${PROJECT_VERSION}")
