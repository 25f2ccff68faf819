foreach(name prefix configurations)
  add_test(NAME install_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR})
  # Each CPack run rewrites the build's install manifest.
  set_tests_properties(install_${name} PROPERTIES RESOURCE_LOCK install_manifest)
endforeach()
add_test(NAME setup_script COMMAND ${PROJECT_SOURCE_DIR}/ci/tests/setup)
add_test(NAME find_clang_script COMMAND ${PROJECT_SOURCE_DIR}/ci/tests/find-clang)
add_test(NAME layers_script COMMAND ${PROJECT_SOURCE_DIR}/ci/tests/layers)
