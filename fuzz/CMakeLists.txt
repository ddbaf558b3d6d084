find_package(fmt REQUIRED)

add_subdirectory(program)
add_subdirectory(harness)
add_subdirectory(export)
add_subdirectory(triage)
add_subdirectory(subjects)
add_subdirectory(targets)
add_subdirectory(cli)
