# The `all` target for AFL++, if that is installed: afl-target, afl-fault-NAME and the mutator that they share.
#
# Debian's afl-clang-fast is built on an older Clang, so ours instruments the code and AFL++'s runtime reads that.
find_file(ZVFUZZ_AFL_DRIVER libAFLDriver.a PATHS /usr/local/lib/afl /usr/lib/afl ENV AFL_PATH)
if(NOT ZVFUZZ_AFL_DRIVER)
  return()
endif()
cmake_path(REPLACE_FILENAME ZVFUZZ_AFL_DRIVER afl-compiler-rt.o OUTPUT_VARIABLE afl_runtime)

add_library(afl-mutator MODULE EXCLUDE_FROM_ALL afl_mutator.cpp)
target_link_libraries(afl-mutator PRIVATE zvfuzz_program)
set_target_properties(afl-mutator PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/afl")

function(zvfuzz_add_afl_target name own_runtime)
  set(engine "${afl_runtime}" "${ZVFUZZ_AFL_DRIVER}")
  string(REPLACE "${runtime}/" "${own_runtime}/" sources "${sources_under_test}")
  zvfuzz_add_objects(${name}-objects RUNTIME "${own_runtime}" SOURCES ${sources}
                     OPTIONS -O1 ${sanitize} -fsanitize-coverage=trace-pc-guard)
  zvfuzz_add_fuzzer(${name} PROFILE all OBJECTS $<TARGET_OBJECTS:${name}-objects> OPTIONS ${sanitize})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/afl")
  add_dependencies(${name} afl-mutator zvfuzz-seeds)
endfunction()

zvfuzz_add_afl_target(afl-target "${runtime}")
foreach(patch IN LISTS faults)
  cmake_path(GET patch STEM fault)
  zvfuzz_add_afl_target(afl-fault-${fault} "${PROJECT_BINARY_DIR}/faults/${fault}/runtime")
endforeach()
