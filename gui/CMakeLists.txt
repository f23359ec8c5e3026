set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)

# One program and no library, since tabs, menus and overlays register themselves from their own files.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(zksim-gui ${sources})
target_link_libraries(zksim-gui PRIVATE
  zksim::sim zksim_options PkgConfig::imgui glfw OpenGL::GL Fontconfig::Fontconfig nlohmann_json::nlohmann_json
  PkgConfig::cgif ${CMAKE_DL_LIBS})
