# find_package(zvfuzz) gives zv::runtime and, unless only the runtime was installed, zvfuzz_add_table().
include("${CMAKE_CURRENT_LIST_DIR}/runtime-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/table-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/add_table.cmake" OPTIONAL)
