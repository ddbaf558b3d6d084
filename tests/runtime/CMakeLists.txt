zvfuzz_add_test(runtime_core_test SOURCES array_test.cpp hardening_test.cpp heap_test.cpp object_test.cpp
                LIBRARIES zv::runtime)
