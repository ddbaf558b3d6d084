zvfuzz_add_test(export_test SOURCES php_test.cpp LIBRARIES zvfuzz_export)

add_executable(write_gtests EXCLUDE_FROM_ALL write_gtests.cpp)
set_target_properties(write_gtests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(write_gtests PRIVATE zvfuzz_export)
add_custom_command(OUTPUT generated.cpp COMMAND write_gtests generated.cpp DEPENDS write_gtests VERBATIM)
add_custom_command(OUTPUT leak.cpp COMMAND write_gtests leak.cpp "${CMAKE_CURRENT_SOURCE_DIR}/leak.php"
                   DEPENDS write_gtests leak.php VERBATIM)

# Exported cases pass on the sound runtime.
zvfuzz_add_test(exported_generated_test SOURCES generated.cpp LIBRARIES zv::runtime)
zvfuzz_add_test(exported_leak_test SOURCES leak.cpp LIBRARIES zv::runtime)

# The same object fails with the fault, whose patched objects take the place of the library's.
add_executable(exported_leak_with_fault EXCLUDE_FROM_ALL $<TARGET_OBJECTS:exported_leak_test> $<TARGET_OBJECTS:fault_objects_leak>)
set_target_properties(exported_leak_with_fault PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_options(exported_leak_with_fault PRIVATE -fsanitize=address,undefined)
target_link_libraries(exported_leak_with_fault PRIVATE zv::runtime GTest::gtest_main)
add_dependencies(tests exported_leak_with_fault)
add_test(NAME Gtest.FailsWithTheFault COMMAND exported_leak_with_fault)
set_tests_properties(Gtest.FailsWithTheFault PROPERTIES PASS_REGULAR_EXPRESSION "leaked blocks.*FAILED")
