# Three components: cli, gui and dev (the library). The programs hold their own scenarios and messages.
set(share "${CMAKE_INSTALL_DATADIR}")

if(TARGET zksim)
  # What the program prints about itself is made when it is installed, so that it cannot be out of date.
  function(install_printed command folder file)
    set(printed "${CMAKE_CURRENT_BINARY_DIR}/${file}")
    install(CODE "execute_process(COMMAND \"$<TARGET_FILE:zksim>\" ${command} OUTPUT_FILE \"${printed}\"
                                  COMMAND_ERROR_IS_FATAL ANY)" COMPONENT cli)
    install(FILES "${printed}" DESTINATION "${folder}" COMPONENT cli)
  endfunction()

  install(TARGETS zksim COMPONENT cli)
  install_printed(schema "${share}/zksim" scenario.schema.json)
  install_printed(man "${CMAKE_INSTALL_MANDIR}/man1" zksim.1)
  install_printed(completion "${share}/bash-completion/completions" zksim)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/scenarios" DESTINATION "${share}/zksim" COMPONENT cli)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC COMPONENT cli)
  file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/*.md")
  install(FILES ${pages} TYPE DOC COMPONENT cli)
endif()

if(TARGET zksim-gui)
  install(TARGETS zksim-gui COMPONENT gui)
  install(FILES zksim.desktop DESTINATION "${share}/applications" COMPONENT gui)
  install(FILES zksim.svg DESTINATION "${share}/icons/hicolor/scalable/apps" COMPONENT gui)
endif()

include(CMakePackageConfigHelpers)
set(config "${CMAKE_INSTALL_LIBDIR}/cmake/zksim")
write_basic_package_version_file(zksimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS zksim_sim EXPORT zksimTargets COMPONENT dev)
install(EXPORT zksimTargets NAMESPACE zksim:: DESTINATION "${config}" COMPONENT dev)
install(FILES ../cmake/zksimConfig.cmake ../cmake/Dependencies.cmake
              "${CMAKE_CURRENT_BINARY_DIR}/zksimConfigVersion.cmake" DESTINATION "${config}" COMPONENT dev)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/sim" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/zksim" COMPONENT dev
        FILES_MATCHING PATTERN "*.h" PATTERN cli EXCLUDE PATTERN messages EXCLUDE)

# One .deb and one tarball, of the programs that were built.
set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version AND NOT ZKSIM_CONDA)  # a .deb depends on the system's libraries
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_COMPONENTS_ALL cli)
if(TARGET zksim-gui)
  list(APPEND CPACK_COMPONENTS_ALL gui)
  # What is loaded only at run time, where dpkg-shlibdeps cannot see it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, fonts-inter, fonts-jetbrains-mono")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-noto-cjk)
endif()
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/PerGenerator.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The zksim project")
set(CPACK_PACKAGE_DESCRIPTION
    "Plays scenarios of ZooKeeper clients, servers and faults, checks them,\nand shows how each watch is registered, triggered and called back.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
