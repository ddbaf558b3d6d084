# The libFuzzer binaries.
#
# Only the code under test is instrumented: the runtime, the example module and the adapter that includes their
# headers. The oracle, the audits and the mutator run several times faster without, and their coverage would
# only distract the search. The linker keeps the first copy of an inline function, so instrumented objects come
# first and the plain libraries last.

add_library(zvfuzz_loop STATIC feedback.cpp fuzz_loop.cpp)
target_link_libraries(zvfuzz_loop PUBLIC zvfuzz_harness)
add_library(zvfuzz_entry_points STATIC entry_points.cpp zv_target.cpp)
target_link_libraries(zvfuzz_entry_points PUBLIC zvfuzz_loop zvfuzz_triage)
# AFL++'s driver refers to it only weakly, which takes nothing from an archive.
target_link_options(zvfuzz_entry_points INTERFACE LINKER:--undefined=LLVMFuzzerTestOneInput)

set(sanitize -g -fsanitize=address,undefined -fno-sanitize-recover=all)
# Edge counters alone. The generator knows the interesting constants, so tracing comparisons would only cost.
set(feedback -fsanitize-coverage=inline-8bit-counters,pc-table)
set(engine -fsanitize=fuzzer)
# An outside build, such as OSS-Fuzz's, brings its own engine, and its sanitizers in CXXFLAGS.
if(DEFINED ZVFUZZ_ENGINE)
  set(sanitize "")
  set(feedback ${ZVFUZZ_FEEDBACK})
  separate_arguments(engine UNIX_COMMAND "${ZVFUZZ_ENGINE}")
endif()

set(sources_under_test)
foreach(library zv_runtime zv_example zvfuzz_zv_subject)
  get_target_property(directory ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}" NORMALIZE)
    list(APPEND sources_under_test "${source}")
  endforeach()
endforeach()

# zvfuzz_add_objects(NAME RUNTIME directory SOURCES ... OPTIONS ...): code under test, on that runtime's headers.
function(zvfuzz_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RUNTIME" "SOURCES;OPTIONS")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_include_directories(${name} PRIVATE "${arg_RUNTIME}/include" "${PROJECT_SOURCE_DIR}"
                                             "${PROJECT_SOURCE_DIR}/examples")
  target_compile_options(${name} PRIVATE -fno-semantic-interposition ${arg_OPTIONS})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# zvfuzz_add_fuzzer(NAME PROFILE profile OBJECTS ... OPTIONS ...): one binary, outside `all`.
function(zvfuzz_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROFILE" "OBJECTS;OPTIONS")
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_OBJECTS} $<TARGET_OBJECTS:zvfuzz_profile_${arg_PROFILE}>)
  target_link_libraries(${name} PRIVATE zvfuzz_entry_points)
  target_link_options(${name} PRIVATE ${engine} ${arg_OPTIONS})
endfunction()

set(runtime "${PROJECT_SOURCE_DIR}/runtime")
zvfuzz_add_objects(zvfuzz_instrumented RUNTIME "${runtime}" SOURCES ${sources_under_test}
                   OPTIONS ${sanitize} ${feedback})

# One target for each row of the profile table.
set(profile_table "${PROJECT_SOURCE_DIR}/fuzz/program/profiles.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${profile_table}")
file(READ "${profile_table}" rows)
string(REGEX MATCHALL "Profile{\"[a-z]+" profiles "${rows}")
list(TRANSFORM profiles REPLACE ".*\"" "")

add_custom_target(fuzz-targets ALL)
foreach(profile IN LISTS profiles)
  file(CONFIGURE OUTPUT "profiles/${profile}.cpp"
       CONTENT "namespace zvfuzz { const char* own_profile() { return \"@profile@\"; } }\n")
  add_library(zvfuzz_profile_${profile} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/profiles/${profile}.cpp")
  zvfuzz_add_fuzzer(zvfuzz-${profile} PROFILE ${profile} OBJECTS $<TARGET_OBJECTS:zvfuzz_instrumented>
                    OPTIONS ${sanitize})
  add_dependencies(fuzz-targets zvfuzz-${profile})
endforeach()

zvfuzz_add_objects(zvfuzz_portable RUNTIME "${runtime}" SOURCES ${sources_under_test}
                   OPTIONS ${sanitize} ${feedback} -DZV_PORTABLE)
zvfuzz_add_fuzzer(zvfuzz-portable PROFILE all OBJECTS $<TARGET_OBJECTS:zvfuzz_portable> OPTIONS ${sanitize})

# The runtime as it ships. Its own source takes the place of the library's zv_target.cpp.
zvfuzz_add_objects(zvfuzz_release RUNTIME "${runtime}" SOURCES ${sources_under_test} OPTIONS ${feedback})
zvfuzz_add_fuzzer(zvfuzz-release PROFILE all OBJECTS release_target.cpp $<TARGET_OBJECTS:zvfuzz_release>)

zvfuzz_add_objects(zvfuzz_covered RUNTIME "${runtime}" SOURCES ${sources_under_test}
                   OPTIONS -O1 -fprofile-instr-generate -fcoverage-mapping ${feedback})
add_executable(zvfuzz-census census.cpp $<TARGET_OBJECTS:zvfuzz_covered>)
target_link_libraries(zvfuzz-census PRIVATE zvfuzz_harness)
target_link_options(zvfuzz-census PRIVATE -fprofile-instr-generate ${feedback})
set_target_properties(zvfuzz-census PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/zvfuzz")

add_executable(zvfuzz-seeds EXCLUDE_FROM_ALL seeds.cpp)
target_link_libraries(zvfuzz-seeds PRIVATE zvfuzz_program)

include(patched.cmake)
file(GLOB faults CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/fuzz/faults/*.patch")
foreach(patch IN LISTS faults)
  cmake_path(GET patch STEM fault)
  zvfuzz_add_fault(${fault} "${patch}")
endforeach()

include(afl.cmake)
