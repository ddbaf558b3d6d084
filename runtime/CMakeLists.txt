# zv::runtime, the value library. It needs nothing else in this repository.
option(ZV_PORTABLE "Probe array indexes without SIMD instructions" OFF)

file(GLOB zv_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/src/*.cpp")
add_library(zv_runtime STATIC ${zv_sources})
add_library(zv::runtime ALIAS zv_runtime)
set_target_properties(zv_runtime PROPERTIES OUTPUT_NAME zv EXPORT_NAME runtime)
target_compile_features(zv_runtime PUBLIC cxx_std_23)
target_compile_options(zv_runtime PRIVATE -fno-semantic-interposition)
target_include_directories(zv_runtime PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                             "$<INSTALL_INTERFACE:include>")
if(ZV_PORTABLE)
  target_compile_definitions(zv_runtime PUBLIC ZV_PORTABLE)
endif()
