# For projects that include this file in place of finding the package.
include(${CMAKE_CURRENT_LIST_DIR}/ASCConfig.cmake)
enable_language(ASC)
