# Headers, libraries, and the files by which CMake and pkg-config find them. An installed tree can
# be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cruet)
install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS ${libraries} EXPORT cruet)
install(EXPORT cruet NAMESPACE cruet:: FILE cruet-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(cruet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cruet-config-version.cmake DESTINATION ${package_dir})

function(install_pkg_config pc_name pc_description pc_requires)
  file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
  configure_file(cmake/cruet.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_pkg_config(cruet "${PROJECT_DESCRIPTION}" "")
if(TARGET cruet_nist)
  install_pkg_config(cruet_nist "NIST's signature API for libcruet" cruet)
endif()
