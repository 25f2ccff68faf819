# What a compiled program needs beside the library. The registration is a bare object file, because
# a linker never extracts an archive member that nothing refers to.
add_library(sendcheck_registration OBJECT registration.c)
target_link_libraries(sendcheck_registration PRIVATE sendcheck_objc_headers)
set_target_properties(sendcheck_registration PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(sendcheck_registration PRIVATE -fno-lto -fno-sanitize=all)
sendcheck_protect_branches(sendcheck_registration)

set(object ${PROJECT_BINARY_DIR}/lib/sendcheck-objc-image.o)
add_custom_command(OUTPUT ${object}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:sendcheck_registration> ${object}
  DEPENDS sendcheck_registration $<TARGET_OBJECTS:sendcheck_registration>)
add_custom_target(sendcheck_image_object DEPENDS ${object})
add_dependencies(sendcheck_objc sendcheck_image_object)

# The clang that built the runtime, by its name if the PATH has it, so that the prefix can be moved.
set(clang clang)
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  cmake_path(GET CMAKE_C_COMPILER FILENAME clang)
  find_program(sendcheck_clang_on_path ${clang} NO_CACHE NO_DEFAULT_PATH PATHS ENV PATH)
  if(NOT sendcheck_clang_on_path STREQUAL CMAKE_C_COMPILER)
    set(clang ${CMAKE_C_COMPILER})
  endif()
endif()

set(pc_file ${PROJECT_BINARY_DIR}/lib/pkgconfig/sendcheck-objc.pc)
configure_file(sendcheck-objc.pc.in ${pc_file} @ONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/sendcheck)
foreach(header IN ITEMS objc Block.h)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include/${header}
    ${PROJECT_BINARY_DIR}/include/sendcheck/${header} SYMBOLIC)
endforeach()
