add_executable(zvfuzz-php-programs EXCLUDE_FROM_ALL programs.cpp)
target_link_libraries(zvfuzz-php-programs PRIVATE zvfuzz_export)
set_target_properties(zvfuzz-php-programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
