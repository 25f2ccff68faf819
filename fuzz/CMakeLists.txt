sendcheck_library(sendcheck_engine
  SOURCES executor.cpp imp_pool.cpp isolation.cpp verdict.cpp adapters/builtin.cpp
  LINK sendcheck_reference sendcheck_support sendcheck_objc_headers)

add_subdirectory(generate)
add_subdirectory(minimize)
