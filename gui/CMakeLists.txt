set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(GIF 5.1 REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Dear ImGui has no build of its own, so each packager describes it in another way.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  target_include_directories(PkgConfig::imgui INTERFACE "${imgui_INCLUDEDIR}/backends")
  add_library(imgui::imgui ALIAS PkgConfig::imgui)
endif()

# One program and no library, since tabs, menus and overlays register themselves from their own files.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(zksim-gui ${sources})
target_link_libraries(zksim-gui PRIVATE
  zksim::sim zksim_options imgui::imgui glfw OpenGL::GL Fontconfig::Fontconfig GIF::GIF PNG::PNG
  nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
zksim_compile_by_folder(zksim-gui)
target_compile_definitions(zksim-gui PRIVATE GL_GLEXT_PROTOTYPES)
