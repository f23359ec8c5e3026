add_executable(zksim-measure EXCLUDE_FROM_ALL measure.cpp)
target_link_libraries(zksim-measure PRIVATE zksim::sim)
target_compile_options(zksim-measure PRIVATE -O2) # its own loops are timed too
add_custom_target(bench DEPENDS zksim-measure)

add_executable(zksim-measure-chart EXCLUDE_FROM_ALL chart.cpp)
target_link_libraries(zksim-measure-chart PRIVATE zksim::sim)
