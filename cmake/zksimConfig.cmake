# find_package(zksim) gives the target zksim::sim.
include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/zksimTargets.cmake")
