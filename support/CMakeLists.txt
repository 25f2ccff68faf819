sendcheck_library(sendcheck_support
  SOURCES channel.cpp child.cpp crash_stack.cpp files.cpp installation.cpp library.cpp
          shared_memory.cpp watchdog.cpp
  LINK ${CMAKE_DL_LIBS})
if(SENDCHECK_TOOLKIT) # The fuzz targets that OSS-Fuzz builds take no third-party library.
  sendcheck_library(sendcheck_escaping UNOPTIMIZED SOURCES escaping.cpp LINK fmt::fmt)
endif()

sendcheck_test(support_test SOURCES tests/support_test.cpp tests/watchdog_test.cpp
  LINK sendcheck_support)
