zvfuzz_add_test(php_test SOURCES catalogue_test.cpp conformance_test.cpp differences_test.cpp host_test.cpp
                                 matcher_test.cpp LIBRARIES zvfuzz_export zvfuzz_known)
# Most of the time would go on parsing GoogleMock for each file.
set_target_properties(php_test PROPERTIES UNITY_BUILD ON)
add_dependencies(php_test zvfuzz zvfuzz_php_host)
