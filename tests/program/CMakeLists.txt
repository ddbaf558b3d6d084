zvfuzz_add_test(search_test SOURCES search_test.cpp LIBRARIES zvfuzz_program)
