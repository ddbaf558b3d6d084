file(READ library.php library_text)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS library.php)
configure_file(library_text.hpp.in library_text.hpp @ONLY)

add_library(zvfuzz_export STATIC
  library.cpp
  rehearsal.cpp
  report.cpp
  runnable.cpp
  script.cpp
)
target_include_directories(zvfuzz_export PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(zvfuzz_export PUBLIC zvfuzz_harness)
