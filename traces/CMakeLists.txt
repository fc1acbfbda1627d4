aicsim_add_layer(aicsim_traces nlohmann_json::nlohmann_json PkgConfig::XxHash)
set_property(SOURCE sarif.cpp PROPERTY COMPILE_DEFINITIONS AICSIM_VERSION="${PROJECT_VERSION}")
