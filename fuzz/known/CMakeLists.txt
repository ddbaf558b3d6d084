# The data files are built in, so that a host needs no path to find them.
file(GLOB differences CONFIGURE_DEPENDS differences/*.php)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${differences})
set(rows "")
foreach(file IN LISTS differences)
  cmake_path(GET file STEM name)
  file(READ "${file}" text)
  string(APPEND rows "{\"${name}\", R\"php(${text})php\"},\n")
endforeach()
file(CONFIGURE OUTPUT difference_files.inc CONTENT "@rows@" @ONLY)

add_library(zvfuzz_known STATIC array_conditions.cpp catalogue.cpp matcher.cpp operation_conditions.cpp
                                value_conditions.cpp)
target_include_directories(zvfuzz_known PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(zvfuzz_known PUBLIC zvfuzz_harness)
