find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(test_conformance STATIC
  compare.cpp playable.cpp real_zookeeper.cpp record.cpp report.cpp simulation.cpp
  "${PROJECT_SOURCE_DIR}/sim/cli/batch.cpp")
target_link_libraries(test_conformance PUBLIC test_generate Threads::Threads)

# Only this program needs Java, and only when it runs.
add_executable(conformance main.cpp)
target_link_libraries(conformance PRIVATE test_conformance zksim_options)
target_compile_definitions(conformance PRIVATE ZKSIM_PLAYER="${CMAKE_CURRENT_SOURCE_DIR}/player")

add_executable(conformance_test cases_test.cpp compare_test.cpp)
target_link_libraries(conformance_test PRIVATE test_main test_conformance ZLIB::ZLIB)
add_test(NAME conformance COMMAND conformance_test)
