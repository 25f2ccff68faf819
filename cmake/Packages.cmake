# `cpack` makes a .deb and a tarball in the build folder's packages/.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_VENDOR "sendcheck maintainers")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR} CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Objective-C dispatch runtime, and the toolkit that checks it")
set(CPACK_PACKAGE_DESCRIPTION "\
sendcheck fuzzes Objective-C runtimes against a reference model, shrinks each
failure to a few lines, and proves the method search from its machine code.")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SYSTEM_NAME linux-${SENDCHECK_ARCHITECTURE})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# To compile Objective-C.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  string(REGEX MATCH "^[0-9]+" major ${CMAKE_C_COMPILER_VERSION})
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${major}, pkgconf")
else()
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, pkgconf")
endif()
if(SENDCHECK_TOOLKIT)
  # `--runtime gcc` opens it at run time, where dpkg-shlibdeps cannot see it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libobjc4)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gobjc, graphviz")
else()
  set(CPACK_PACKAGE_NAME sendcheck-runtime)
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Objective-C dispatch runtime")
  set(CPACK_PACKAGE_DESCRIPTION "sendcheck's runtime library and headers, without the toolkit.")
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS sendcheck)
endif()

include(CPack)
