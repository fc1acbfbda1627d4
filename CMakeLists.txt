cmake_minimum_required(VERSION 3.25)
project(aicsim VERSION 0.1.0 LANGUAGES CXX)

option(AICSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AICSIM_UNITY "Compile each folder as one unit: faster from scratch, slower after one edit" ON)
option(AICSIM_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Release flags" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(isa)
add_subdirectory(models)
add_subdirectory(sim)
add_subdirectory(traces)
add_subdirectory(tools)

include(cmake/install.cmake)

if(AICSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
