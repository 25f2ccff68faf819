# The searches are judged as each installed compiler builds them, whatever built the toolkit.
find_program(SENDCHECK_CLANG NAMES clang-19 clang)
find_program(SENDCHECK_GCC NAMES gcc-12 gcc)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/searches)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/searches.c)
file(MAKE_DIRECTORY ${folder})
foreach(compiler IN ITEMS CLANG GCC)
  if(NOT SENDCHECK_${compiler})
    continue()
  endif()
  foreach(level IN ITEMS O0 O1 O2 O3 Os)
    set(object ${folder}/${compiler}-${level}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${SENDCHECK_${compiler}} -${level} -c ${source} -o ${object}
      DEPENDS ${source} VERBATIM)
    list(APPEND objects ${object})
  endforeach()
endforeach()
add_custom_target(proofs_test_searches DEPENDS ${objects})

add_library(proofs_test_assembly MODULE assembly.S)
set_target_properties(proofs_test_assembly PROPERTIES
  LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

sendcheck_test(proofs_test
  SOURCES prove_test.cpp lifter_test.cpp instructions.S
  LINK sendcheck_proofs
  DEFINE
    RUNTIME_LIBRARY="$<TARGET_FILE:sendcheck_objc>"
    ASSEMBLY_LIBRARY="$<TARGET_FILE:proofs_test_assembly>"
    SEARCH_BUILDS="${folder}"
  NEEDS sendcheck_objc proofs_test_assembly proofs_test_searches)
