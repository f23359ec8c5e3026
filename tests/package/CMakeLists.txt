# An outside project cannot link with a sanitized library.
if(NOT ZKSIM_SANITIZE)
  add_test(NAME package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check" "${PROJECT_BINARY_DIR}")
  set_tests_properties(package PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endif()
