# What `cmake --install` and CPack put where. The command finds its files relative to itself, so the folders below
# the prefix are fixed: see source_folder() and build_folder() in fuzz/cli/engine.hpp.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/zvfuzz")
write_basic_package_version_file(zvfuzz-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/zvfuzz-config.cmake "${PROJECT_BINARY_DIR}/zvfuzz-config-version.cmake"
        DESTINATION "${package_folder}" COMPONENT runtime)
install(TARGETS zv_runtime EXPORT runtime-targets COMPONENT runtime)
install(DIRECTORY runtime/include/zv TYPE INCLUDE COMPONENT runtime)
install(EXPORT runtime-targets NAMESPACE zv:: DESTINATION "${package_folder}" COMPONENT runtime)
install(FILES LICENSE TYPE DOC COMPONENT runtime)

if(NOT TARGET zvfuzz)
  return()
endif()

get_target_property(fuzz_targets fuzz-targets MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS zvfuzz ${fuzz_targets} RUNTIME DESTINATION bin)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/zvfuzz" DESTINATION lib USE_SOURCE_PERMISSIONS)

# A fault is built from the sources, so an installation has only these few, to show what a finding looks like.
# They are outside `all`, as a change to the runtime may keep a patch from applying. ci/package.sh builds them.
add_custom_target(installed-faults)
foreach(fault dangling-string double-free leak wrong-order)
  add_dependencies(installed-faults fault-${fault})
  install(PROGRAMS $<TARGET_FILE:fault-${fault}> DESTINATION lib/zvfuzz/faults/${fault} OPTIONAL)
  install(FILES fuzz/faults/${fault}.patch DESTINATION share/zvfuzz/fuzz/faults)
endforeach()

# The seeds, the sources that `cov` annotates, and those that are compiled for each PHP.
install(DIRECTORY corpus examples fuzz oracle runtime DESTINATION share/zvfuzz USE_SOURCE_PERMISSIONS
        PATTERN "*.patch" EXCLUDE)
install(PROGRAMS ci/change.sh ci/nightly.sh DESTINATION share/zvfuzz/ci)
install(FILES ci/job.sh DESTINATION share/zvfuzz/ci)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)

install(TARGETS zvfuzz_table EXPORT table-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY fuzz/table/include/zvfuzz TYPE INCLUDE)
install(EXPORT table-targets NAMESPACE zvfuzz:: DESTINATION "${package_folder}")
install(FILES fuzz/table/add_table.cmake DESTINATION "${package_folder}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_MONOLITHIC_INSTALL ON)
  set(CPACK_PACKAGE_CONTACT "The zvfuzz project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds leaks, double frees and wrong iteration in PHP-style values")
  set(CPACK_PACKAGE_DESCRIPTION "Differential fuzzing of a value runtime, PHP, its extensions and ordered maps.")
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
  set(CPACK_PACKAGE_FILE_NAME "zvfuzz-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), llvm-22")
  # GCC 16's library is needed too, but on Debian 12 it cannot have come from a package.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, clang-22, libclang-rt-22-dev, libstdc++6 (>= 16), lld-22, make")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, php-dev")
  include(CPack)
endif()
