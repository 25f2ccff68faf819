# Gives the presets a clang, whatever this system calls it. It must run before project().
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../ci/find-clang
  OUTPUT_VARIABLE clang OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../ci/find-clang clang++
  OUTPUT_VARIABLE clang++ OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_C_COMPILER ${clang} CACHE FILEPATH "C compiler")
set(CMAKE_CXX_COMPILER ${clang++} CACHE FILEPATH "C++ compiler")
