zvfuzz_add_test(targets_test SOURCES targets_test.cpp LIBRARIES zvfuzz_program)
add_dependencies(targets_test fuzz-targets zvfuzz-portable zvfuzz-release fault-slot-written-after-destructor
                 fault-separation-misses-second-cursor fault-key-leak-on-failure fault-stale-cached-hash)
