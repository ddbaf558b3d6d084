zvfuzz_add_test(harness_test SOURCES checks_test.cpp runner_test.cpp LIBRARIES zvfuzz_zv_subject zv::runtime)
