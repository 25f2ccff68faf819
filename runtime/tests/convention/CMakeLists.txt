sendcheck_test(convention_test
  SOURCES convention_test.cpp registers.cpp ${SENDCHECK_ARCHITECTURE}.S LINK sendcheck_objc)

# The miss path depends on the CPU: one without AVX, and one that has it but cannot tell whether
# it is in use.
find_program(QEMU_X86_64 qemu-x86_64)
if(SENDCHECK_TESTS AND SENDCHECK_ARCHITECTURE STREQUAL "x86_64" AND QEMU_X86_64)
  foreach(cpu Nehalem SandyBridge)
    add_test(NAME convention_on_${cpu}
      COMMAND ${QEMU_X86_64} -cpu ${cpu} $<TARGET_FILE:convention_test> --gtest_brief=1)
  endforeach()
endif()
