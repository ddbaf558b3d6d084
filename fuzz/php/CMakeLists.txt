# The library that the launcher preloads into php: libFuzzer, and all of the host that needs no PHP headers.
# The rest is built for each installation, from extension/.
execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" "-print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a"
  OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(zvfuzz_php_host SHARED EXCLUDE_FROM_ALL driver.cpp preload.cpp ../subjects/zend/tracked_heap.cpp)
# Whole archives, as the extension calls parts that nothing here does.
target_link_libraries(zvfuzz_php_host PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${libfuzzer},zvfuzz_export>"
                                              zvfuzz_loop zvfuzz_triage)
target_link_options(zvfuzz_php_host PRIVATE -fuse-ld=lld LINKER:-Bsymbolic-functions)
