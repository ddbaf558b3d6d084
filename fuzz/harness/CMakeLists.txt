add_library(zvfuzz_harness STATIC
  audit.cpp
  block_names.cpp
  compare_contents.cpp
  compare_observations.cpp
  finding.cpp
  observation.cpp
  oracle_fixtures.cpp
  oracle_machine.cpp
  oracle_subject.cpp
  places_read.cpp
  places_write.cpp
  raw_blocks.cpp
  runner.cpp
  snapshot.cpp
  stepper.cpp
  stepper_arrays.cpp
  stepper_operations.cpp
)
target_link_libraries(zvfuzz_harness PUBLIC zvfuzz_program zvfuzz_oracle)
# Halves the build, and lets the stepper's small functions inline into one another.
set_target_properties(zvfuzz_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
