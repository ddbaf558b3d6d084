# Only files that include zv's headers belong here: the fuzz build compiles these SOURCES again, instrumented.
add_library(zvfuzz_zv_subject STATIC
  "${CMAKE_CURRENT_SOURCE_DIR}/zv_fixtures.cpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/zv_machine.cpp"
  "${CMAKE_CURRENT_SOURCE_DIR}/zv_subject.cpp"
)
target_link_libraries(zvfuzz_zv_subject PUBLIC zvfuzz_harness PRIVATE zv_example)

add_library(zvfuzz_flat_subject STATIC flat_subject.cpp)
target_include_directories(zvfuzz_flat_subject PUBLIC "${PROJECT_SOURCE_DIR}/fuzz/table/include")
target_link_libraries(zvfuzz_flat_subject PUBLIC zvfuzz_harness)
