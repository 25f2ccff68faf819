pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(unicorn REQUIRED IMPORTED_TARGET unicorn)

sendcheck_library(sendcheck_proofs
  SOURCES
    elf/file.cpp elf/allowed.cpp elf/relocations.cpp elf/symbols.cpp elf/object.cpp
    elf/segments.cpp elf/dynamic.cpp elf_file.cpp library.cpp
    steps.cpp x86_64.cpp aarch64.cpp program.cpp frame.cpp
    linear.cpp solver.cpp path.cpp integers.cpp
    specification.cpp lemmas.cpp samples.cpp roles.cpp invariant.cpp ranking.cpp induction.cpp
    bounded.cpp emulator.cpp real_function.cpp replay.cpp prove.cpp report.cpp categories.cpp
    assumptions.cpp
    cache/bits.cpp cache/entries.cpp cache/table.cpp cache/contract.cpp cache/walk.cpp
    cache/probe.cpp cache/runs.cpp cache/image_border.cpp
  LINK sendcheck_support fmt::fmt)
target_link_libraries(sendcheck_proofs
  PRIVATE PkgConfig::z3 PkgConfig::capstone PkgConfig::libelf PkgConfig::unicorn)

# The tests run the code that they lift.
if(SENDCHECK_TESTS AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(tests)
endif()
