add_library(zvfuzz_triage STATIC crash.cpp ledger.cpp posix.cpp protocol.cpp replayer.cpp worker.cpp)
target_link_libraries(zvfuzz_triage PUBLIC zvfuzz_harness zvfuzz_program)
