sendcheck_library(sendcheck_support
  SOURCES child.cpp files.cpp installation.cpp library.cpp shared_memory.cpp
  LINK ${CMAKE_DL_LIBS})

sendcheck_test(support_test SOURCES tests/support_test.cpp LINK sendcheck_support)
