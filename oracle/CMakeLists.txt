find_package(Boost 1.81 REQUIRED)

add_library(zvfuzz_oracle STATIC
  arena.cpp
  arrays.cpp
  compare.cpp
  convert.cpp
  cursor.cpp
  dump.cpp
  numbers.cpp
  objects.cpp
  value.cpp
  world.cpp
)
target_include_directories(zvfuzz_oracle PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(zvfuzz_oracle PUBLIC Boost::headers)
# The oracle is not instrumented, and ten small files would each parse Boost.Container again.
set_target_properties(zvfuzz_oracle PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
