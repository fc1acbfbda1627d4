aicsim_add_layer(aicsim_traces nlohmann_json::nlohmann_json PkgConfig::XxHash)
target_compile_definitions(aicsim_traces PRIVATE AICSIM_VERSION="${PROJECT_VERSION}")
