# Built both natively and for Node.js, so that the two can be compared.
add_executable(zksim-outputs outputs.cpp)
target_link_libraries(zksim-outputs PRIVATE zksim::sim)
if(EMSCRIPTEN)
  set_target_properties(zksim-outputs PROPERTIES SUFFIX .cjs)
  target_link_options(zksim-outputs PRIVATE -sENVIRONMENT=node -sEXIT_RUNTIME -sNODERAWFS)
endif()
