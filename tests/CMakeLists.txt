find_package(Catch2 REQUIRED)

# Optimizing the tests themselves would take far longer than it saves.
add_compile_options(-O0)

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2 zksim::sim)
target_compile_definitions(test_main PUBLIC ZKSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program a folder, so that work on one room builds only its own tests.
file(GLOB rooms CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(room IN LISTS rooms)
  file(GLOB sources CONFIGURE_DEPENDS "${room}/*_test.cpp")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${room}/CMakeLists.txt")
    add_subdirectory(${room})
  elseif(sources)
    add_executable(${room}_test ${sources})
    target_link_libraries(${room}_test PRIVATE test_main)
    add_test(NAME ${room} COMMAND ${room}_test)
  endif()
endforeach()
