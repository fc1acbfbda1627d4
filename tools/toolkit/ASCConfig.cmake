# find_package(ASC): the language of the device compiler, and the ascendc_* commands.
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/ascendc_commands.cmake)
