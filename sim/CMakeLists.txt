find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(Threads REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
pkg_search_module(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/sim/cli/")
add_library(zksim_sim STATIC ${sources})
add_library(zksim::sim ALIAS zksim_sim)
target_include_directories(zksim_sim PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(zksim_sim
  PUBLIC Boost::headers fmt::fmt tsl::robin_map Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::utf8proc PkgConfig::lua)

include("${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
zksim_embed(zksim_sim "scenarios/*.json" "scenarios/*.lua" "sim/*.json" "sim/*.lua" "sim/explain/messages/*")

add_subdirectory(cli)
