aicsim_add_layer(aicsim_sim
    nlohmann_json::nlohmann_json PkgConfig::Dwarf PkgConfig::Ffi PkgConfig::XxHash ${CMAKE_DL_LIBS})
