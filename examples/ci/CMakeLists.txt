# One CTest test for each kernel:
#
#     cmake -S examples/ci -B /tmp/kernel-tests -DAICSIM=$PWD/build/bin/aicsim
#     ctest --test-dir /tmp/kernel-tests --output-on-failure
cmake_minimum_required(VERSION 3.20)
project(kernel_tests LANGUAGES NONE)

find_program(AICSIM aicsim REQUIRED)
set(KERNELS ${PROJECT_SOURCE_DIR}/../flash_attention CACHE PATH "The folder that holds the kernels")

enable_testing()
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${KERNELS} ${KERNELS}/*.cpp)
foreach(kernel ${kernels})
    # CTest runs the tests side by side, so each takes one processor.
    add_test(NAME ${kernel} COMMAND ${AICSIM} check ${kernel} --jobs 1 WORKING_DIRECTORY ${KERNELS})
endforeach()
