# zvfuzz::table: all of a fuzz binary but its map, in one archive that does not need Boost.
add_library(zvfuzz_table STATIC table_target.cpp)
add_library(zvfuzz::table ALIAS zvfuzz_table)
foreach(part entry_points flat_subject harness loop oracle program triage)
  target_sources(zvfuzz_table PRIVATE "$<FILTER:$<TARGET_OBJECTS:zvfuzz_${part}>,EXCLUDE,/zv_target>")
  add_dependencies(zvfuzz_table zvfuzz_${part})
endforeach()
set_target_properties(zvfuzz_table PROPERTIES EXPORT_NAME table)
target_compile_features(zvfuzz_table PUBLIC cxx_std_17)
target_include_directories(zvfuzz_table PRIVATE "${PROJECT_SOURCE_DIR}"
                           PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")

include(add_table.cmake)
