# zvfuzz_add_table(NAME SOURCE...): a fuzz binary for `zvfuzz run --table`. One source defines zvfuzz::make_map().
# Only these sources are instrumented, so list the map's own among them.
function(zvfuzz_add_table name)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "zvfuzz_add_table needs Clang, for libFuzzer. "
                        "Configure a new build folder with -DCMAKE_CXX_COMPILER=clang++-22")
  endif()
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(${name} ${ARGN})
  # Without a build type, the map would be fuzzed unoptimised and several times slower.
  target_compile_options(${name} PRIVATE -g $<$<CONFIG:>:-O2> ${sanitize} -fno-sanitize-coverage=trace-cmp)
  target_link_options(${name} PRIVATE ${sanitize})
  target_link_libraries(${name} PRIVATE zvfuzz::table)
endfunction()
