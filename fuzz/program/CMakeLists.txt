add_library(zvfuzz_program STATIC
  decode.cpp
  encode.cpp
  fixtures.cpp
  generator.cpp
  lexer.cpp
  load.cpp
  mutator.cpp
  names.cpp
  operand_parser.cpp
  operations.cpp
  parser.cpp
  parts.cpp
  printer.cpp
  profiles.cpp
  search/author.cpp
  search/composer.cpp
  search/cost.cpp
  search/guess.cpp
  search/literals.cpp
  search/operands.cpp
  search/swarm.cpp
  shrink/drop.cpp
  shrink/fold.cpp
  shrink/literals.cpp
  shrink/search.cpp
  shrink/structure.cpp
)
target_include_directories(zvfuzz_program PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(zvfuzz_program PUBLIC fmt::fmt-header-only)
