find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_program(ZVFUZZ_SYMBOLIZER NAMES llvm-symbolizer-22 llvm-symbolizer REQUIRED)
string(REGEX REPLACE ".*llvm-symbolizer" "" llvm_suffix "${ZVFUZZ_SYMBOLIZER}")

add_executable(zvfuzz
  console.cpp
  coverage/cov.cpp
  coverage/html.cpp
  coverage/lcov.cpp
  coverage/meter.cpp
  engine.cpp
  ext_build.cpp
  ext_findings.cpp
  extension.cpp
  faults.cpp
  files.cpp
  findings.cpp
  fuzzer.cpp
  jobs.cpp
  main.cpp
  php.cpp
  php_host.cpp
  process.cpp
  prune.cpp
  replay.cpp
  report.cpp
  reports/junit.cpp
  reports/markdown.cpp
  reports/reports.cpp
  reports/sarif.cpp
  repro.cpp
  results.cpp
  results_json.cpp
  run.cpp
  sandbox.cpp
  targets.cpp
  ../php/calls/call_table.cpp
)
# The command only waits for other processes, and optimising it would double its build time.
target_compile_options(zvfuzz PRIVATE -O0)
target_compile_definitions(zvfuzz PRIVATE
  BOOST_PROCESS_USE_STD_FS
  ZVFUZZ_ASAN_LIBRARY="libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so"
  ZVFUZZ_BINARY_DIR="${PROJECT_BINARY_DIR}"
  ZVFUZZ_LLVM_SUFFIX="${llvm_suffix}"
  ZVFUZZ_NINJA="${CMAKE_MAKE_PROGRAM}"
  ZVFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ZVFUZZ_SYMBOLIZER="${ZVFUZZ_SYMBOLIZER}"
  ZVFUZZ_VERSION="${PROJECT_VERSION}"
)
target_link_libraries(zvfuzz PRIVATE zvfuzz_export zvfuzz_known zvfuzz_triage Boost::headers CLI11::CLI11 Threads::Threads)
