# Undoes, for sendcheck's folders only, those settings of a parent project that would break it.

# An unoptimized fuzzer tests a fraction of what it should.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(APPEND CMAKE_C_FLAGS " -O2 -DNDEBUG")
  string(APPEND CMAKE_CXX_FLAGS " -O2 -DNDEBUG")
endif()

# The tool finds its parts by their places and names.
foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_${configuration}_POSTFIX "")
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${configuration})
  unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${configuration})
endforeach()
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "")

# The proofs read the search as an out-of-line function, files reuse private names, and the tool
# exports callbacks to instrumented runtimes.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
if(CMAKE_CXX_VISIBILITY_PRESET)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
endif()
