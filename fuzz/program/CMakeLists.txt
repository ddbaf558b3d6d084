add_library(zvfuzz_program STATIC
  fixtures.cpp
  generator.cpp
  mutator.cpp
  operations.cpp
  profiles.cpp
  search/author.cpp
  search/composer.cpp
  search/guess.cpp
  search/literals.cpp
  search/operands.cpp
  search/swarm.cpp
)
target_include_directories(zvfuzz_program PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(zvfuzz_program PUBLIC fmt::fmt-header-only)
