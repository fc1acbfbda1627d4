aicsim_add_layer(aicsim_models Boost::context nlohmann_json::nlohmann_json PkgConfig::SystemC)
# Debian builds SystemC as C++17, and its headers check that at link time.
target_compile_definitions(aicsim_models PUBLIC SC_CPLUSPLUS=201703L)
