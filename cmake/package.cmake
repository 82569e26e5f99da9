# What `cmake --install` and `cpack` put down.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stillpoint)
install(TARGETS stillpoint_c stillpoint_cpp EXPORT stillpoint)
if(STILLPOINT_NET)
  install(TARGETS stillpoint_networked EXPORT stillpoint)
endif()
install(DIRECTORY include/stillpoint TYPE INCLUDE)
install(EXPORT stillpoint NAMESPACE stillpoint:: FILE stillpoint-config.cmake DESTINATION ${config_folder})
write_basic_package_version_file(stillpoint-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/stillpoint-config-version.cmake DESTINATION ${config_folder})

# Relative to itself, so that it holds for whatever prefix the install is given.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library stillpoint stillpoint++ stillpoint-net)
  configure_file(cmake/stillpoint.pc.in ${library}.pc @ONLY)
  if(NOT library STREQUAL stillpoint-net OR STILLPOINT_NET)
    install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endforeach()

install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# Where the docs link to them.
install(DIRECTORY src/cluster src/protocol DESTINATION ${CMAKE_INSTALL_DOCDIR}/src FILES_MATCHING PATTERN *.proto)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Stillpoint project")
set(CPACK_PACKAGE_DESCRIPTION "The library for C and C++, with its headers, and the command line.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(STILLPOINT_RENDER)
  # These are loaded by name, so no scan finds them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libegl-mesa0, libgl1, libglx-mesa0, libgl1-mesa-dri, libopengl0")
endif()
include(CPack)
