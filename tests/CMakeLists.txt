find_package(GTest REQUIRED)
include(GoogleTest)

# zvfuzz_add_test(NAME SOURCES ... LIBRARIES ...): one GoogleTest binary, built by the `tests` target.
add_custom_target(tests)
function(zvfuzz_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(${name} PRIVATE ZVFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             ZVFUZZ_BINARY_DIR="${PROJECT_BINARY_DIR}")
  # Optimising assertions triples the build time and tests nothing more.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  add_dependencies(tests ${name})
endfunction()

add_subdirectory(runtime)
if(ZVFUZZ_FUZZING)
  add_subdirectory(oracle)
  add_subdirectory(program)
  add_subdirectory(harness)
  add_subdirectory(export)
  add_subdirectory(subjects)
  add_subdirectory(targets)
  add_subdirectory(cli)
endif()
