# The example module, and a program that uses it. The fuzz build compiles the target's SOURCES again.
add_library(zv_example STATIC "${CMAKE_CURRENT_SOURCE_DIR}/example_module.cpp")
target_include_directories(zv_example PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(zv_example PUBLIC zv::runtime)

add_executable(zv_hello hello.cpp)
target_link_libraries(zv_hello PRIVATE zv_example)
