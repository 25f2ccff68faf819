# One library per patch, built only on demand. A patch changes a copy of one source file, and the
# rest of each library is the real runtime's objects.
file(GLOB patches CONFIGURE_DEPENDS *.patch)
foreach(patch IN LISTS patches)
  get_filename_component(name ${patch} NAME_WE)
  file(STRINGS ${patch} header REGEX "^--- a/")
  string(REPLACE "--- a/" "" source ${header})
  get_filename_component(file ${source} NAME)
  if(file MATCHES "\\.S$" AND NOT file STREQUAL "${SENDCHECK_ARCHITECTURE}.S")
    continue()
  endif()
  get_filename_component(folder ${PROJECT_SOURCE_DIR}/${source} DIRECTORY)
  add_custom_command(OUTPUT ${name}-${file}
    COMMAND patch --silent --fuzz=0 --output=${name}-${file} ${PROJECT_SOURCE_DIR}/${source} ${patch}
    DEPENDS ${PROJECT_SOURCE_DIR}/${source} ${patch})
  add_library(mutant-${name} MODULE EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}-${file}
    $<FILTER:$<TARGET_OBJECTS:sendcheck_objc>,EXCLUDE,/${file}\\.o$>)
  target_include_directories(mutant-${name} PRIVATE ${folder})
  target_compile_options(mutant-${name} PRIVATE -w) # A fault often leaves something unused.
  target_link_libraries(mutant-${name} PRIVATE sendcheck_objc_headers)
  target_link_options(mutant-${name} PRIVATE $<TARGET_PROPERTY:sendcheck_objc,LINK_OPTIONS>)
  set_target_properties(mutant-${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mutants
    CXX_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(mutant-${name} sendcheck_objc)
  if(name MATCHES "^race-")
    list(APPEND races mutant-${name})
  endif()
endforeach()

# The few that tests use. ci/mutants builds the others.
add_custom_target(sendcheck_mutants)
add_dependencies(sendcheck_mutants ${races} mutant-category-does-not-flush
  mutant-failed-add-keeps-lock mutant-replace-assumes-own-method mutant-search-does-not-rewind)

# Preloading a mutant puts it in the real runtime's place. The check must name what it swapped.
function(expect_convention_fails name register)
  if(NOT TARGET mutant-${name})
    return()
  endif()
  set(preload LD_PRELOAD=$<TARGET_FILE:mutant-${name}>)
  if(CMAKE_CROSSCOMPILING)
    set(preload QEMU_SET_ENV=${preload})
  endif()
  add_dependencies(convention_test mutant-${name})
  add_test(NAME convention_catches_${name} COMMAND convention_test --gtest_filter=*.MissHit*)
  set_tests_properties(convention_catches_${name} PROPERTIES
    ENVIRONMENT ${preload} PASS_REGULAR_EXPRESSION "the method saw ${register} .*1 FAILED TEST")
endfunction()

expect_convention_fails(x86-64-miss-swaps-integers r8)
expect_convention_fails(x86-64-miss-swaps-vectors "vector 6")
expect_convention_fails(arm64-miss-swaps-integers x6)
expect_convention_fails(arm64-miss-swaps-vectors "vector 6")
