# The library that the launcher preloads into php: libFuzzer, and all of the host that needs no PHP headers.
# `zvfuzz --php` builds the rest for each installation.
execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" "-print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a"
  OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(zvfuzz_php_host SHARED
  calls/call_mutator.cpp
  calls/call_table.cpp
  calls/call_values.cpp
  calls/call_writer.cpp
  calls/catalogue.cpp
  calls/compared.cpp
  calls/deaths.cpp
  calls/history.cpp
  calls/image.cpp
  calls/keepers.cpp
  calls/malloc_watch.cpp
  calls/origins.cpp
  calls/pointer_census.cpp
  calls/scalars.cpp
  driver.cpp
  preload.cpp
  ../subjects/zend/compiler_heap.cpp
  ../subjects/zend/shape_index.cpp
  ../subjects/zend/shape_printer.cpp
  ../subjects/zend/tracked_heap.cpp
)
set_target_properties(zvfuzz_php_host PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/zvfuzz")
# Whole archives, as the extension calls parts that nothing here does.
target_link_libraries(zvfuzz_php_host PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${libfuzzer},zvfuzz_export>"
                                              zvfuzz_known zvfuzz_loop zvfuzz_triage)
target_link_options(zvfuzz_php_host PRIVATE -fuse-ld=lld LINKER:-Bsymbolic-functions)
# calls/compared.cpp replaces a few of libFuzzer's hooks.
target_link_options(zvfuzz_php_host PRIVATE LINKER:--allow-multiple-definition)
