# zksim_embed(TARGET GLOB...) builds the matching files into TARGET, where sim/platform/embedded.h finds them.
# The globs start at the project's root and look into subfolders.
function(zksim_embed target)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${ARGN})
  list(REMOVE_DUPLICATES names)
  list(SORT names)
  list(TRANSFORM names PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE paths)
  set(listing "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.txt")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake")
  file(CONFIGURE OUTPUT "${listing}" CONTENT "${names}")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-Dlisting=${listing}" "-Dsource=${source}" -P "${script}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS ${paths} "${listing}" "${script}"
    COMMENT "Embedding files" VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()
