aicsim_add_layer(aicsim_traces nlohmann_json::nlohmann_json PkgConfig::XxHash ZLIB::ZLIB)
target_compile_definitions(aicsim_traces PRIVATE AICSIM_VERSION="${PROJECT_VERSION}")

# The page of --html is part of the library.
file(READ html/page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/page.css)
foreach(name basics findings source chart pictures kernel main)
    file(READ html/${name}.js text)
    string(APPEND page_script "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/${name}.js)
endforeach()
configure_file(html/page.cpp.in page_markup.cpp @ONLY)
target_sources(aicsim_traces PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_markup.cpp)
