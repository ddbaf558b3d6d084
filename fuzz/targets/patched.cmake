# zvfuzz_add_fault(NAME PATCH): the target fault-NAME, which builds faults/NAME/zvfuzz-target on a patched copy
# of the runtime. A patch to source files compiles only those; one to a header compiles all the code under test.

file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS "${runtime}/*.cpp" "${runtime}/*.hpp")

function(zvfuzz_add_fault name patch)
  set(root "${PROJECT_BINARY_DIR}/faults/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${patch}")
  file(STRINGS "${patch}" patched REGEX "^\\+\\+\\+ b/")
  list(TRANSFORM patched REPLACE "^\\+\\+\\+ b/" "")

  set(copies)
  foreach(file IN LISTS runtime_files)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    list(APPEND copies "${root}/${file}")
  endforeach()
  add_custom_command(
    OUTPUT ${copies}
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${root}/runtime"
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${runtime}" "${root}/runtime"
    COMMAND patch --batch --forward --fuzz=0 --silent --strip=1 "--directory=${root}" "--input=${patch}"
    DEPENDS "${patch}" ${runtime_files}
    COMMENT "Planting the fault ${name}"
    VERBATIM)

  set(sources)
  set(objects $<TARGET_OBJECTS:fault_objects_${name}>)
  if(patched MATCHES "\\.hpp")
    foreach(source IN LISTS sources_under_test)
      string(REPLACE "${runtime}/" "${root}/runtime/" source "${source}")
      list(APPEND sources "${source}")
    endforeach()
  else()
    set(others $<TARGET_OBJECTS:zvfuzz_instrumented>)
    foreach(file IN LISTS patched)
      list(APPEND sources "${root}/${file}")
      set(others "$<FILTER:${others},EXCLUDE,/${file}\\.o$>")
    endforeach()
    list(APPEND objects "${others}")
  endif()

  zvfuzz_add_objects(fault_objects_${name} RUNTIME "${root}/runtime" SOURCES ${sources}
                     OPTIONS ${sanitize} ${feedback})
  zvfuzz_add_fuzzer(fault-${name} PROFILE all OBJECTS ${objects} OPTIONS ${sanitize})
  set_target_properties(fault-${name} PROPERTIES OUTPUT_NAME zvfuzz-target RUNTIME_OUTPUT_DIRECTORY "${root}")
endfunction()
