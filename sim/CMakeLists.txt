aicsim_add_layer(aicsim_sim
    nlohmann_json::nlohmann_json PkgConfig::Dwarf PkgConfig::Ffi PkgConfig::XxHash ${CMAKE_DL_LIBS})

# The library looks for the kernel headers in aicsim/include beside itself, built or installed.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/aicsim)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/isa/include ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/aicsim/include SYMBOLIC)
