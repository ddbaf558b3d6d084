zvfuzz_add_test(ext_test SOURCES audit_test.cpp sandbox_test.cpp usage_test.cpp)
# Most of the time would go on parsing GoogleMock for each file.
set_target_properties(ext_test PROPERTIES UNITY_BUILD ON)
add_dependencies(ext_test zvfuzz zvfuzz_php_host)
