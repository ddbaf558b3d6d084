cmake_minimum_required(VERSION 3.25)
project(zvfuzz VERSION 0.1.0 LANGUAGES CXX)

option(ZVFUZZ_FUZZING "Build the fuzz targets and the zvfuzz command (needs Clang)" ${PROJECT_IS_TOP_LEVEL})
option(ZVFUZZ_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The PHP host is a shared library made from the same objects as the fuzz targets.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wshadow)

add_subdirectory(runtime)
add_subdirectory(examples)
if(ZVFUZZ_FUZZING)
  add_subdirectory(oracle)
  add_subdirectory(fuzz)
endif()
if(ZVFUZZ_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
