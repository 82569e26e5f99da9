# What `cmake --install` and `cpack` put down.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stillpoint)
get_property(libraries GLOBAL PROPERTY STILLPOINT_LIBRARIES)
install(TARGETS ${libraries} EXPORT stillpoint)
install(DIRECTORY include/stillpoint TYPE INCLUDE)

# What pkg-config gives for each dependency of a static library: a module's name, or a flag. The others are
# headers alone, or part of the C library.
set(stillpoint_pkg_config bullet=${bullet_MODULE_NAME} draco=-ldraco fmt=fmt highway=libhwy meshoptimizer=-lmeshoptimizer
  openssl=openssl png=libpng protobuf=protobuf-lite sqlite=sqlite3 threads=-pthread toml=tomlplusplus webp=libwebp zstd=libzstd)

# Relative to itself, so that it holds for whatever prefix the install is given.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(target ${libraries})
  get_property(library TARGET ${target} PROPERTY OUTPUT_NAME)
  # Only a static library has any.
  get_property(needs TARGET ${target} PROPERTY STILLPOINT_NEEDS)
  list(APPEND all_needs ${needs})
  set(required "")
  set(flags "")
  set(definitions "")
  if(needs)
    set(flags "-lstdc++ -lm")
    set(definitions -DSTILLPOINT_STATIC)
  endif()
  foreach(entry ${stillpoint_pkg_config})
    if(entry MATCHES "(.+)=(-.+)" AND CMAKE_MATCH_1 IN_LIST needs)
      string(PREPEND flags "${CMAKE_MATCH_2} ")
    elseif(entry MATCHES "(.+)=(.+)" AND CMAKE_MATCH_1 IN_LIST needs)
      string(APPEND required " ${CMAKE_MATCH_2}")
    endif()
  endforeach()
  configure_file(cmake/stillpoint.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

list(REMOVE_DUPLICATES all_needs)
configure_file(cmake/stillpoint-config.cmake.in stillpoint-config.cmake @ONLY)
write_basic_package_version_file(stillpoint-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT stillpoint NAMESPACE stillpoint:: FILE stillpoint-targets.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/stillpoint-config.cmake ${PROJECT_BINARY_DIR}/stillpoint-config-version.cmake
  cmake/dependencies.cmake DESTINATION ${config_folder})

install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# Where the docs link to them.
install(DIRECTORY src/net/cluster src/net/protocol DESTINATION ${CMAKE_INSTALL_DOCDIR}/src/net FILES_MATCHING PATTERN *.proto)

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
