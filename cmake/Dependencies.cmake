# What zksim::sim links with. The installed package reads this file too.
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
pkg_search_module(lua54 REQUIRED IMPORTED_TARGET GLOBAL lua5.4 lua-5.4 lua>=5.4)
