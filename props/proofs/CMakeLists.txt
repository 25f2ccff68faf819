pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(unicorn REQUIRED IMPORTED_TARGET unicorn)

sendcheck_library(sendcheck_proofs
  FOLDERS report smt elf lift check run guess refute types search cache
  LINK sendcheck_support fmt::fmt)
target_link_libraries(sendcheck_proofs
  PRIVATE PkgConfig::z3 PkgConfig::capstone PkgConfig::libelf PkgConfig::libdw PkgConfig::unicorn)

# The tests run the code that they lift.
if(SENDCHECK_TESTS AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(tests)
endif()
