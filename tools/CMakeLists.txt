# One shared library, so that compiled kernels find the simulator's entry points in any host process.
set(layers aicsim_isa aicsim_models aicsim_sim aicsim_traces)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS api/*.cpp gather/*.cpp runtime/*.cpp)
add_library(aicsim_library SHARED ${library_sources})
target_include_directories(aicsim_library PRIVATE api/include)
target_link_libraries(aicsim_library PRIVATE ${layers})
if(AICSIM_SANITIZE)
    # By name, so that they come after this library; see runtime/sanitizers.cpp.
    target_link_libraries(aicsim_library PUBLIC asan ubsan)
    target_link_options(aicsim_library PUBLIC LINKER:--no-as-needed)
endif()
aicsim_compile_by_folder(aicsim_library)
set_target_properties(aicsim_library PROPERTIES OUTPUT_NAME aicsim EXPORT_NAME aicsim)
# Calls within the library need no lookup, at start-up or later.
target_link_options(aicsim_library PRIVATE LINKER:-Bsymbolic-functions)
add_library(aicsim::aicsim ALIAS aicsim_library)

# Another project gets the API's headers and none of our flags, whether we are installed or built beside it.
file(GLOB api_headers CONFIGURE_DEPENDS api/include/aicsim/*.hpp api/include/aicsim/*.h)
list(APPEND api_headers
    ${PROJECT_SOURCE_DIR}/isa/include/aicsim/abi.hpp ${PROJECT_SOURCE_DIR}/isa/include/aicsim/scalar_types.hpp)
set(aicsim_api_headers ${api_headers} PARENT_SCOPE)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/aicsim)
foreach(header ${api_headers})
    cmake_path(GET header FILENAME name)
    file(CREATE_LINK ${header} ${PROJECT_BINARY_DIR}/include/aicsim/${name} SYMBOLIC)
endforeach()
target_include_directories(aicsim_library INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(aicsim_library INTERFACE cxx_std_17)

# Our own programs see all of it.
add_library(aicsim_internals INTERFACE)
target_link_libraries(aicsim_internals INTERFACE ${layers} aicsim_library)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS aicsim/*.cpp)
add_executable(aicsim ${program_sources})
aicsim_compile_by_folder(aicsim)
target_link_libraries(aicsim PRIVATE aicsim_internals CLI11::CLI11)
target_compile_definitions(aicsim PRIVATE AICSIM_VERSION="${PROJECT_VERSION}")
set_target_properties(aicsim PROPERTIES EXPORT_NAME program)
add_executable(aicsim::program ALIAS aicsim)

add_executable(time_launch EXCLUDE_FROM_ALL benchmark/time_launch.cpp)
target_link_libraries(time_launch PRIVATE aicsim_library)

# The Python package. build/python can be put on PYTHONPATH, and pytest then finds the plug-in.
set(python ${PROJECT_BINARY_DIR}/python)
set(metadata ${python}/aicsim-${PROJECT_VERSION}.dist-info)
file(WRITE ${metadata}/METADATA "Metadata-Version: 2.1\nName: aicsim\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${metadata}/entry_points.txt "[pytest11]\naicsim = aicsim.pytest_plugin\n")
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/python/aicsim ${python}/aicsim SYMBOLIC)
file(CREATE_LINK ${python} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/aicsim/python SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/toolkit ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/aicsim/toolkit SYMBOLIC)
