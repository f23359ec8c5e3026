find_package(CLI11 REQUIRED)

# The visualizer parses its arguments and checks its outputs with this too.
add_library(zksim_options STATIC options.cpp output.cpp)
target_link_libraries(zksim_options PUBLIC zksim::sim PRIVATE CLI11::CLI11)
target_compile_definitions(zksim_options PRIVATE ZKSIM_VERSION="${PROJECT_VERSION}")

pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
file(GLOB commands CONFIGURE_DEPENDS *.cpp)
list(FILTER commands EXCLUDE REGEX "/(options|output)\\.cpp$")
add_executable(zksim ${commands})
target_link_libraries(zksim PRIVATE zksim_options PkgConfig::libedit)
zksim_compile_by_folder(zksim)
