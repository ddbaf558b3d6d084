zvfuzz_add_test(runtime_core_test SOURCES array_test.cpp hardening_test.cpp heap_test.cpp object_test.cpp
                LIBRARIES zv::runtime)
zvfuzz_add_test(runtime_portable_test SOURCES group_test.cpp)
target_include_directories(runtime_portable_test PRIVATE "${PROJECT_SOURCE_DIR}/runtime/include")
target_compile_definitions(runtime_portable_test PRIVATE ZV_PORTABLE)

zvfuzz_add_test(runtime_values_test SOURCES compare_test.cpp convert_test.cpp function_test.cpp module_test.cpp
                LIBRARIES zv_example)

# Requests on several threads, with the runtime compiled again under ThreadSanitizer.
get_target_property(runtime_sources zv_runtime SOURCES)
get_target_property(example_sources zv_example SOURCES)
zvfuzz_add_test(runtime_tsan_test SOURCES shared_engine_test.cpp ${runtime_sources} ${example_sources})
target_include_directories(runtime_tsan_test PRIVATE "$<TARGET_PROPERTY:zv_example,INCLUDE_DIRECTORIES>")
target_compile_options(runtime_tsan_test PRIVATE -fsanitize=thread)
target_link_options(runtime_tsan_test PRIVATE -fsanitize=thread)
