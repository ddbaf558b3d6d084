zvfuzz_add_test(delivery_test SOURCES corpus_test.cpp engines_test.cpp install_test.cpp jobs_test.cpp table_test.cpp)
# Most of the time would go on parsing GoogleMock five times.
set_target_properties(delivery_test PROPERTIES UNITY_BUILD ON)
add_dependencies(delivery_test installed-faults)
