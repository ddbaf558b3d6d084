find_package(Boost 1.81 REQUIRED)

# The same planted faults, with coverage feedback and without.
set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(target planted_target blind_target)
  add_executable(${target} EXCLUDE_FROM_ALL planted_target.cpp)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_compile_options(${target} PRIVATE -O1 ${sanitize})
  target_link_libraries(${target} PRIVATE zvfuzz_loop zvfuzz_triage)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer ${sanitize})
endforeach()
target_compile_options(planted_target PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)

zvfuzz_add_test(cli_test SOURCES cli_fixture.cpp programs_test.cpp run_test.cpp LIBRARIES Boost::headers)
add_dependencies(cli_test zvfuzz fuzz-targets zvfuzz-release planted_target blind_target
                 fault-leak fault-double-free fault-dangling-string fault-wrong-order)
