# The web build: its flags, and the libraries that a native build finds installed. web/install fetches their sources.
enable_language(C)
set(third_party "${PROJECT_BINARY_DIR}/tools/sources")

# Lua raises errors with longjmp, which has to use the same mechanism as C++ exceptions.
add_compile_options(-fwasm-exceptions -sSUPPORT_LONGJMP=wasm "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
add_link_options(-fwasm-exceptions -sSUPPORT_LONGJMP=wasm -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH)
add_link_options(-Wno-version-check)  # web/install chooses a Binaryen that works

# Libraries of headers alone are the system's own. Each is linked into one folder, since the rest of /usr/include is
# for another C library.
set(headers "${PROJECT_BINARY_DIR}/headers")
file(MAKE_DIRECTORY "${headers}")
foreach(folder boost nlohmann tsl)
  file(CREATE_LINK "/usr/include/${folder}" "${headers}/${folder}" SYMBOLIC)
endforeach()
foreach(name Boost::headers nlohmann_json::nlohmann_json tsl::robin_map Threads::Threads)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE "${headers}")
endforeach()
target_compile_definitions(Boost::headers INTERFACE BOOST_NO_CXX98_FUNCTION_BASE)

# from_source(NAME ALIAS INCLUDE_FOLDER GLOB...), with paths from the folder of that Debian source package.
function(from_source name alias include_folder)
  list(TRANSFORM ARGN PREPEND "${third_party}/${name}/")
  file(GLOB files ${ARGN})
  list(FILTER files EXCLUDE REGEX "/(luac?\\.c|gz[a-z]*\\.c|imgui_demo\\.cpp)$")
  add_library(${name} STATIC ${files})
  add_library(${alias} ALIAS ${name})
  target_include_directories(${name} SYSTEM PUBLIC "${third_party}/${name}/${include_folder}" "${headers}")
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 20)
endfunction()

from_source(fmtlib fmt::fmt include src/format.cc)
from_source(pugixml pugixml::pugixml src src/pugixml.cpp)
from_source(utf8proc PkgConfig::utf8proc . utf8proc.c)
from_source(zlib ZLIB::ZLIB . *.c)
from_source(lua5.4 PkgConfig::lua54 src src/*.c)
from_source(imgui imgui::imgui . *.cpp backends/imgui_impl_opengl3.cpp misc/cpp/imgui_stdlib.cpp)

file(CONFIGURE OUTPUT "${headers}/lua5.4-deb-multiarch.h" CONTENT "#define DEB_HOST_MULTIARCH \"wasm\"\n")
target_compile_options(lua5.4 PRIVATE -O2)  # searches spend much of their time in it
target_compile_definitions(pugixml PUBLIC PUGIXML_NO_XPATH)
target_include_directories(imgui SYSTEM PUBLIC "${third_party}/imgui/backends" "${third_party}/imgui/misc/cpp")
# WebGL cannot offset indices, so 16 bits would not reach all of a large chart's vertices.
target_compile_definitions(imgui PUBLIC ImDrawIdx=unsigned IMGUI_IMPL_OPENGL_ES3 IMGUI_DISABLE_METRICS_WINDOW)
