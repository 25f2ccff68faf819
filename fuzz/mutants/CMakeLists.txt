# One library per patch, for tests that show the checkers failing. A patch changes one source
# file, so the rest of each library is the real runtime's objects.
file(GLOB patches CONFIGURE_DEPENDS *.patch)
add_custom_target(sendcheck_mutants)
foreach(patch IN LISTS patches)
  get_filename_component(name ${patch} NAME_WE)
  file(STRINGS ${patch} header REGEX "^--- a/")
  string(REPLACE "--- a/" "" source ${header})
  get_filename_component(file ${source} NAME)
  get_filename_component(folder ${PROJECT_SOURCE_DIR}/${source} DIRECTORY)
  add_custom_command(OUTPUT ${name}-${file}
    COMMAND patch --silent --fuzz=0 --output=${name}-${file} ${PROJECT_SOURCE_DIR}/${source} ${patch}
    DEPENDS ${PROJECT_SOURCE_DIR}/${source} ${patch})
  add_library(mutant-${name} MODULE ${CMAKE_CURRENT_BINARY_DIR}/${name}-${file}
    $<FILTER:$<TARGET_OBJECTS:sendcheck_objc>,EXCLUDE,/${file}\\.o$>)
  target_include_directories(mutant-${name} PRIVATE ${folder})
  target_link_libraries(mutant-${name} PRIVATE sendcheck_objc_headers)
  target_link_options(mutant-${name} PRIVATE $<TARGET_PROPERTY:sendcheck_objc,LINK_OPTIONS>)
  set_target_properties(mutant-${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mutants
    CXX_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(mutant-${name} sendcheck_objc)
  add_dependencies(sendcheck_mutants mutant-${name})
endforeach()
