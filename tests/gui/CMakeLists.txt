# These drive the real window with real input. Each file starts an Xvfb of its own.
if(NOT TARGET zksim-gui)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME gui.${name} COMMAND Python3::Interpreter -B "${script}")
  set_tests_properties(gui.${name} PROPERTIES ENVIRONMENT "ZKSIM=$<TARGET_FILE:zksim>;ZKSIM_GUI=$<TARGET_FILE:zksim-gui>")
endforeach()
