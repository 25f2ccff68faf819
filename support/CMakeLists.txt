sendcheck_library(sendcheck_support
  SOURCES channel.cpp child.cpp crash_stack.cpp files.cpp installation.cpp library.cpp
          shared_memory.cpp watchdog.cpp
  LINK ${CMAKE_DL_LIBS})

sendcheck_test(support_test SOURCES tests/support_test.cpp LINK sendcheck_support)
