zvfuzz_add_test(search_test SOURCES search_test.cpp LIBRARIES zvfuzz_program)
zvfuzz_add_test(formats_test SOURCES codec_test.cpp language_doc_test.cpp parser_test.cpp shrink_test.cpp
                LIBRARIES zvfuzz_harness)

# The parser and the codec under libFuzzer. The test is a short seeded run; give the binary longer by hand.
set(format_sources decode encode lexer names operand_parser operations parser printer)
list(TRANSFORM format_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/fuzz/program/\\0.cpp")
add_executable(parser_fuzzer EXCLUDE_FROM_ALL parser_fuzzer.cpp ${format_sources})
set_target_properties(parser_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_include_directories(parser_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(parser_fuzzer PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(parser_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
add_dependencies(tests parser_fuzzer)
file(GLOB parser_seeds "${PROJECT_SOURCE_DIR}/tests/cases/*.php" stored/*)
list(JOIN parser_seeds "," parser_seeds)
add_test(NAME Parser.SurvivesFuzzing COMMAND parser_fuzzer -seed=1 -runs=10000 -max_len=512 "-seed_inputs=${parser_seeds}")
