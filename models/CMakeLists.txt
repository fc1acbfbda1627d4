aicsim_add_layer(aicsim_models Boost::context nlohmann_json::nlohmann_json SystemC::systemc)
# Debian builds SystemC as C++17, and its headers check that at link time.
target_compile_definitions(aicsim_models PUBLIC SC_CPLUSPLUS=201703L)

# The targets' files are part of the library, so that it needs nothing beside it at run time.
foreach(target a2a3 a5)
    file(READ targets/${target}.json ${target})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS targets/${target}.json)
endforeach()
configure_file(targets/built_in.cpp.in built_in_targets.cpp @ONLY)
target_sources(aicsim_models PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_targets.cpp)
