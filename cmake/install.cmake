include(CMakePackageConfigHelpers)

# The program finds the library, and the library its headers, by relative paths, so the tree can be moved.
set_target_properties(aicsim PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/aicsim/bundled")
set_target_properties(aicsim_library PROPERTIES INSTALL_RPATH "$ORIGIN/aicsim/bundled")
install(TARGETS aicsim aicsim_library EXPORT aicsim RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
# The wheel also holds the libraries that ours needs. The older kind of search path serves their needs too.
target_link_options(aicsim PRIVATE LINKER:--disable-new-dtags)
target_link_options(aicsim_library PRIVATE LINKER:--disable-new-dtags)
install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES LIBRARIES $<TARGET_FILE:aicsim_library> RESOLVED_DEPENDENCIES_VAR libraries
         PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\\+\\+)\\.so")
    file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/aicsim/bundled FOLLOW_SYMLINK_CHAIN)
]] COMPONENT bundled EXCLUDE_FROM_ALL)
install(DIRECTORY isa/include tools/toolkit DESTINATION lib/aicsim)
install(DIRECTORY tools/python/aicsim ${PROJECT_BINARY_DIR}/python/aicsim-${PROJECT_VERSION}.dist-info
        DESTINATION lib/aicsim/python PATTERN __pycache__ EXCLUDE)
install(FILES ${aicsim_api_headers} DESTINATION include/aicsim)
install(DIRECTORY docs examples DESTINATION share/doc/aicsim PATTERN __pycache__ EXCLUDE)
install(FILES README.md LICENSE DESTINATION share/doc/aicsim)

# The program writes its own manual page and shell completion.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    set(share ${PROJECT_BINARY_DIR}/share)
    file(MAKE_DIRECTORY ${share}/man/man1 ${share}/bash-completion/completions ${share}/zsh/vendor-completions)
    add_custom_target(aicsim_manual ALL DEPENDS ${share}/man/man1/aicsim.1)
    add_custom_command(OUTPUT ${share}/man/man1/aicsim.1 DEPENDS aicsim VERBATIM
        COMMAND aicsim completion bash > ${share}/bash-completion/completions/aicsim
        COMMAND aicsim completion zsh > ${share}/zsh/vendor-completions/_aicsim
        COMMAND aicsim manual > ${share}/man/man1/aicsim.1)
    install(DIRECTORY ${share}/ DESTINATION share)
endif()

# find_package(aicsim) takes an installed tree or a build folder.
set(package lib/cmake/aicsim)
write_basic_package_version_file(${package}/aicsim-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/aicsim-config.cmake ${package}/ COPYONLY)
configure_file(cmake/aicsim-checks.cmake ${package}/ COPYONLY)
export(EXPORT aicsim NAMESPACE aicsim:: FILE ${PROJECT_BINARY_DIR}/${package}/aicsim-targets.cmake)
install(EXPORT aicsim NAMESPACE aicsim:: FILE aicsim-targets.cmake DESTINATION ${package})
install(FILES cmake/aicsim-config.cmake cmake/aicsim-checks.cmake
        ${PROJECT_BINARY_DIR}/${package}/aicsim-config-version.cmake DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "The aicsim project")
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator and checker of PTO-ISA kernels for the Ascend AICore")
    set(CPACK_PACKAGE_DESCRIPTION "Runs unmodified kernels, finds faults of synchronisation and estimates time.")
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | clang, binutils")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    include(CPack)
endif()
