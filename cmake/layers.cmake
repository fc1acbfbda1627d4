add_library(aicsim_options INTERFACE)
target_include_directories(aicsim_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/isa/include)
# Contraction into fused multiply-adds would make values depend on the host.
target_compile_options(aicsim_options INTERFACE
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-semantic-interposition
    $<$<BOOL:${AICSIM_WERROR}>:-Werror>)
target_link_libraries(aicsim_options INTERFACE Boost::headers fmt::fmt)

# Every source under the calling folder. Object libraries keep the files that only register themselves.
function(aicsim_add_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    if(NOT sources)
        set(sources ${PROJECT_BINARY_DIR}/empty.cpp)
        file(CONFIGURE OUTPUT ${sources} CONTENT "")
    endif()
    add_library(${name} OBJECT ${sources})
    target_link_libraries(${name} PUBLIC aicsim_options ${ARGN})
endfunction()
