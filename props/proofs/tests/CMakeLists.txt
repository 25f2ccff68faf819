# The searches are judged as GCC builds them, and as the toolkit's own clang does.
set(SENDCHECK_CLANG ${CMAKE_C_COMPILER})
find_program(SENDCHECK_GCC NAMES gcc REQUIRED)
find_program(SENDCHECK_AARCH64_GCC NAMES aarch64-linux-gnu-gcc REQUIRED)
set(x86_64-clang ${SENDCHECK_CLANG})
set(x86_64-gcc ${SENDCHECK_GCC})
set(aarch64-clang ${SENDCHECK_CLANG} --target=aarch64-linux-gnu)
set(aarch64-gcc ${SENDCHECK_AARCH64_GCC})
set(x86_64-landing-pads -fcf-protection=full)
set(aarch64-landing-pads -mbranch-protection=standard)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/built)
file(MAKE_DIRECTORY ${folder})

function(build_sample name source compiler)
  add_custom_command(OUTPUT ${folder}/${name}
    COMMAND ${${compiler}} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${folder}/${name}
    DEPENDS ${source} VERBATIM)
  set(objects ${objects} ${folder}/${name} PARENT_SCOPE)
endfunction()

foreach(compiler IN ITEMS x86_64-clang x86_64-gcc aarch64-clang aarch64-gcc)
  foreach(level IN ITEMS O0 O1 O2 O3 Os)
    build_sample(${compiler}-${level}.o searches.c ${compiler} -${level} -c)
  endforeach()
endforeach()
foreach(architecture IN ITEMS x86_64 aarch64)
  set(linked searches.c ${architecture}-gcc -O2 -nostdlib)
  build_sample(${architecture}.so ${linked} -shared -fPIC)
  build_sample(${architecture}-pie ${linked} -pie -fPIE -e low_high)
  build_sample(${architecture}-static ${linked} -static -e low_high)
  foreach(compiler IN ITEMS clang gcc)
    build_sample(${architecture}-${compiler}-contracts.o contracts.c ${architecture}-${compiler} -O2 -g -fwrapv -c)
  endforeach()
  # As a distribution builds it, and with calls through the PLT.
  set(hardened ${architecture}-gcc -O0 -g -fstack-protector-all ${${architecture}-landing-pads})
  build_sample(${architecture}-styles.o styles.c ${hardened} -c)
  build_sample(${architecture}-library.so library.cpp ${hardened} -std=c++20 -shared -fPIC)
  build_sample(${architecture}-instructions.o instructions_${architecture}.S ${architecture}-clang -c)
  build_sample(${architecture}-assembly.so assembly_${architecture}.S ${architecture}-clang -shared -nostdlib)
endforeach()
add_custom_target(proofs_test_samples DEPENDS ${objects})

sendcheck_test(proofs_test
  SOURCES prove_test.cpp checker_test.cpp contract_test.cpp lifter_test.cpp cache_test.cpp
    real_function.cpp
  LINK sendcheck_proofs
  DEFINE
    RUNTIME_LIBRARY="$<TARGET_FILE:sendcheck_objc>"
    SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    CLANG="${SENDCHECK_CLANG}"
    SAMPLES="${folder}"
  NEEDS sendcheck_objc proofs_test_samples)

set(runtime_objects ${CMAKE_CURRENT_BINARY_DIR}/runtime-objects-$<CONFIG>.txt)
file(GENERATE OUTPUT ${runtime_objects} CONTENT "$<JOIN:$<TARGET_OBJECTS:sendcheck_objc>,\n>\n")
sendcheck_test(elf_test
  SOURCES elf/object_test.cpp elf/linked_test.cpp layout_test.cpp
  LINK sendcheck_proofs ${CMAKE_DL_LIBS}
  DEFINE
    RUNTIME_LIBRARY="$<TARGET_FILE:sendcheck_objc>"
    RUNTIME_OBJECTS="${runtime_objects}"
    SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    CLANG="${SENDCHECK_CLANG}"
    GCC="${SENDCHECK_GCC}"
    AARCH64_GCC="${SENDCHECK_AARCH64_GCC}"
  NEEDS sendcheck_objc)
add_test(NAME prove_command
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:sendcheck> ${folder})

add_executable(bit_flips bit_flips.cpp real_function.cpp)
add_executable(prover_fuzz fuzz/main.cpp fuzz/search_writer.cpp)
foreach(program IN ITEMS bit_flips prover_fuzz)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${program} PRIVATE sendcheck_proofs)
  target_compile_options(${program} PRIVATE -O0)
endforeach()
target_compile_definitions(prover_fuzz PRIVATE
  CLANG="${SENDCHECK_CLANG}" GCC="${SENDCHECK_GCC}" AARCH64_GCC="${SENDCHECK_AARCH64_GCC}")
add_test(NAME prover_fuzz COMMAND prover_fuzz 48 1)
add_test(NAME bit_flips COMMAND bit_flips $<TARGET_FILE:sendcheck_objc> 64 1)
