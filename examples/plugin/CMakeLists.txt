# A plugin is a module that sees one header and links nothing of sendcheck's.
function(sendcheck_plugin name source)
  add_library(plugin-${name} MODULE ${source})
  target_include_directories(plugin-${name} PRIVATE ${PROJECT_BINARY_DIR}/include)
  target_compile_options(plugin-${name} PRIVATE ${ARGN})
  set_target_properties(plugin-${name} PROPERTIES
    OUTPUT_NAME ${name} PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
endfunction()

sendcheck_plugin(tiny tiny_runtime.c)
sendcheck_plugin(tiny-threads tiny_threads.c)

configure_file(tiny_runtime.c ${PROJECT_BINARY_DIR}/share/sendcheck/examples/tiny_runtime.c COPYONLY)
configure_file(tiny_threads.c ${PROJECT_BINARY_DIR}/share/sendcheck/examples/tiny_threads.c COPYONLY)
