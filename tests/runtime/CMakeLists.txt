zvfuzz_add_test(runtime_core_test SOURCES array_test.cpp hardening_test.cpp heap_test.cpp object_test.cpp
                LIBRARIES zv::runtime)
zvfuzz_add_test(runtime_portable_test SOURCES group_test.cpp)
target_include_directories(runtime_portable_test PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")
target_compile_definitions(runtime_portable_test PRIVATE ZV_PORTABLE)
