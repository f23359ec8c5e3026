cmake_minimum_required(VERSION 3.25)
project(zksim VERSION 0.1.0 LANGUAGES CXX)

option(ZKSIM_GUI "Build the visualizer" ON)
option(ZKSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)

add_subdirectory(sim)
if(ZKSIM_GUI AND EXISTS "${PROJECT_SOURCE_DIR}/gui/CMakeLists.txt")
  add_subdirectory(gui)
endif()
if(ZKSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
