# The part of the host that is built for each PHP installation, and its launcher. `zvfuzz --php` configures it.
cmake_minimum_required(VERSION 3.25)
project(zvfuzz_php_extension LANGUAGES CXX)

set(PHP "" CACHE FILEPATH "The php to run in")
set(PHP_INCLUDE_DIR "" CACHE PATH "What php-config --include-dir prints")
set(PRELOAD_LIBRARY "" CACHE FILEPATH "libzvfuzz_php_host.so, from the main build")
cmake_path(SET source_root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
set(subject "${source_root}/fuzz/subjects/zend")

add_library(zvfuzz MODULE
  module.cpp
  "${subject}/engine.cpp"
  "${subject}/functions.cpp"
  "${subject}/shapes.cpp"
  "${subject}/subject.cpp"
  "${subject}/values.cpp"
  "${subject}/variables.cpp"
)
set_target_properties(zvfuzz PROPERTIES PREFIX "" CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(zvfuzz PRIVATE "${source_root}")
target_include_directories(zvfuzz SYSTEM PRIVATE "${PHP_INCLUDE_DIR}" "${PHP_INCLUDE_DIR}/main"
                                                 "${PHP_INCLUDE_DIR}/Zend" "${PHP_INCLUDE_DIR}/TSRM")
# Zend's inline functions are compiled here, so ASan sees what they touch. Its macros ignore parameters, and the
# older ones say `register`. What is left undefined comes from php and the preloaded libraries.
target_compile_options(zvfuzz PRIVATE -O2 -DNDEBUG -gline-tables-only -fsanitize=address
                                      -fsanitize-address-use-after-return=never -fvisibility-inlines-hidden
                                      -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-register)
target_link_options(zvfuzz PRIVATE -fsanitize=address -fuse-ld=lld)

# LD_PRELOAD cannot name a path that holds a space, so the launcher finds these through LD_LIBRARY_PATH.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" "-print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so"
                OUTPUT_VARIABLE asan_library OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET asan_library FILENAME asan_name)
file(CREATE_LINK "${asan_library}" "${PROJECT_BINARY_DIR}/${asan_name}" SYMBOLIC)
file(CREATE_LINK "${PRELOAD_LIBRARY}" "${PROJECT_BINARY_DIR}/libzvfuzz_php_host.so" SYMBOLIC)
file(CREATE_LINK "${PHP}" "${PROJECT_BINARY_DIR}/php" SYMBOLIC)
configure_file(launcher.sh zvfuzz-php COPYONLY)
