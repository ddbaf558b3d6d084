# Sets the variable to the files' text, with a blank line after each.
function(zvfuzz_read_sources variable)
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND all "${text}\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

zvfuzz_read_sources(php library.php)
zvfuzz_read_sources(arguments arguments.php)
zvfuzz_read_sources(call_checks call_checks.php)
zvfuzz_read_sources(cpp_includes support/includes.hpp)
zvfuzz_read_sources(cpp support/request.hpp support/places.hpp support/fixtures.hpp support/operations.hpp)
configure_file(embedded.hpp.in embedded.hpp @ONLY)

add_library(zvfuzz_export STATIC
  call_test.cpp
  cpp_printer.cpp
  gtest.cpp
  library.cpp
  rehearsal.cpp
  report.cpp
  runnable.cpp
  script.cpp
)
target_include_directories(zvfuzz_export PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(zvfuzz_export PUBLIC zvfuzz_harness)
