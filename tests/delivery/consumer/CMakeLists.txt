# A user's project that needs only the runtime: from the git repository at URL, or else from an installation.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(zvfuzz GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(zvfuzz)
else()
  find_package(zvfuzz 0.1 REQUIRED)
endif()

add_executable(hello hello.cpp example_module.cpp)
target_link_libraries(hello PRIVATE zv::runtime)
