// The extension that turns a stock `php` into a fuzz target. It takes over where PHP would compile its
// script.
#include <SAPI.h>

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "fuzz/php/driver.hpp"
#include "fuzz/subjects/zend/functions.hpp"

namespace zvfuzz::zend {
namespace {

zend_op_array* take_over(zend_file_handle* /*script*/, int /*type*/) {
  // The sanitizer's symbolizer must not inherit it.
  unsetenv("LD_PRELOAD");
  const sapi_request_info& request = SG(request_info);
  const std::vector<char*> arguments(request.argv, request.argv + request.argc);
  try {
    take_over_engine();
    run_host(arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "zvfuzz: %s\n", error.what());
    std::_Exit(2);
  }
}

PHP_MINIT_FUNCTION(zvfuzz) {
  register_resource_type(module_number);
  zend_compile_file = take_over;
  return SUCCESS;
}

zend_module_entry zvfuzz_module_entry = {STANDARD_MODULE_HEADER,
                                         "zvfuzz",
                                         function_table(),
                                         PHP_MINIT(zvfuzz),
                                         nullptr,
                                         nullptr,
                                         nullptr,
                                         nullptr,
                                         NO_VERSION_YET,
                                         STANDARD_MODULE_PROPERTIES};

}  // namespace

ZEND_GET_MODULE(zvfuzz)

}  // namespace zvfuzz::zend
