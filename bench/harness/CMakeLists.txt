add_executable(zvfuzz-plain-harness EXCLUDE_FROM_ALL plain_harness.cpp)
target_compile_options(zvfuzz-plain-harness PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_options(zvfuzz-plain-harness PRIVATE -fsanitize=fuzzer,address,undefined)

add_executable(zvfuzz-harness-report EXCLUDE_FROM_ALL report.cpp)
target_link_libraries(zvfuzz-harness-report PRIVATE zvfuzz_program)

set_target_properties(zvfuzz-plain-harness zvfuzz-harness-report
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
