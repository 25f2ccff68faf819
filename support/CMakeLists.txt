sendcheck_library(sendcheck_support
  SOURCES channel.cpp child.cpp crash_stack.cpp files.cpp installation.cpp library.cpp
          rewinder.cpp rewinder_desk.cpp sanitizer.cpp seat.cpp shared_memory.cpp snapshot.cpp
          system_calls.cpp watchdog.cpp
  LINK ${CMAKE_DL_LIBS})
add_library(sendcheck_sanitizer_hook OBJECT sanitizer_hook.cpp)
target_link_libraries(sendcheck_sanitizer_hook PUBLIC sendcheck_support)
target_link_options(sendcheck_sanitizer_hook INTERFACE
  LINKER:--export-dynamic-symbol=__sanitizer_report_error_summary)
if(SENDCHECK_TOOLKIT) # The fuzz targets that OSS-Fuzz builds take no third-party library.
  sendcheck_library(sendcheck_escaping UNOPTIMIZED SOURCES escaping.cpp LINK fmt::fmt)
endif()

sendcheck_test(support_test SOURCES tests/rewinder_test.cpp tests/support_test.cpp tests/watchdog_test.cpp
  LINK sendcheck_support)
