# A library of kernels. Plain C++ that links it can include aclrtlaunch_NAME.h for each of them.
function(ascendc_library name kind)
    set(headers ${CMAKE_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${headers})
    add_library(${name} ${kind} ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
    target_compile_options(${name} PRIVATE --launch-headers=${headers})
    if(SOC_VERSION)
        target_compile_options(${name} PRIVATE --npu-soc=${SOC_VERSION})
    endif()

    # The headers appear as the kernels are compiled, so their users wait for the whole library.
    add_custom_target(${name}_built)
    add_dependencies(${name}_built ${name})
    add_library(${name}_launchers INTERFACE)
    add_dependencies(${name}_launchers ${name}_built)
    target_include_directories(${name}_launchers INTERFACE ${headers} $ENV{ASCEND_HOME_PATH}/include)
    target_link_libraries(${name} INTERFACE ${name}_launchers $ENV{ASCEND_HOME_PATH}/lib64/libascendcl.so)
endfunction()

function(ascendc_compile_definitions)
    target_compile_definitions(${ARGV})
endfunction()

function(ascendc_compile_options)
    target_compile_options(${ARGV})
endfunction()

function(ascendc_include_directories)
    target_include_directories(${ARGV})
endfunction()
