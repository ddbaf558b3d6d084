# The runtime benchmark, as one extension for each PHP installation. run.sh configures and builds this.
cmake_minimum_required(VERSION 4.4)
project(zv_benchmark LANGUAGES CXX)

set(PHP_CONFIGS "" CACHE STRING "The php-config of each installation; the Nth gives the module zv_benchmark_N")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Hidden symbols and -fno-plt give both engines the cheapest calls that an extension can have.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# A short loop that happens to cross a cache line runs at half speed, so both engines' loops are aligned.
add_compile_options(-Wall -Wextra -Wshadow -O2 -gline-tables-only -fno-plt -falign-loops=64)
add_compile_definitions(NDEBUG)

find_package(benchmark REQUIRED)
find_package(Boost 1.81 REQUIRED)
add_subdirectory(../../runtime runtime)

add_library(suite OBJECT inputs.cpp plain_maps.cpp suite.cpp zv_engine.cpp)
target_link_libraries(suite PUBLIC zv::runtime benchmark::benchmark Boost::headers)

set(number 0)
foreach(php_config IN LISTS PHP_CONFIGS)
  execute_process(COMMAND "${php_config}" --include-dir OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  add_library(zv_benchmark_${number} MODULE zend_engine.cpp)
  set_target_properties(zv_benchmark_${number} PROPERTIES PREFIX "")
  target_include_directories(zv_benchmark_${number} SYSTEM PRIVATE "${headers}" "${headers}/main"
                                                                   "${headers}/Zend" "${headers}/TSRM")
  target_link_libraries(zv_benchmark_${number} PRIVATE suite)
  math(EXPR number "${number} + 1")
endforeach()
