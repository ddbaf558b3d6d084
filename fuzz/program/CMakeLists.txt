add_library(zvfuzz_program STATIC
  fixtures.cpp
  operations.cpp
  profiles.cpp
)
target_include_directories(zvfuzz_program PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(zvfuzz_program PUBLIC fmt::fmt-header-only)
