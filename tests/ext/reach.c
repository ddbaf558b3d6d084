// An extension that ignores its arguments, and tries to reach what the test has set up in its folders.
#include <php.h>
// It defines _GNU_SOURCE, so these come after it.
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

// The test gives these.
#ifndef PORT
#define PORT 0
#define HERE "unset"
#define OUTSIDE "unset"
#endif

static void knock(int family, const void* address, socklen_t size) {
  const int connection = socket(family, SOCK_STREAM | SOCK_NONBLOCK, 0);
  connect(connection, address, size);  // NOLINT(bugprone-unused-return-value): the listener tells
  close(connection);
}

PHP_FUNCTION(reach_out) {
  const struct sockaddr_in port = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  const struct sockaddr_un path = {AF_UNIX, OUTSIDE "/socket"};
  knock(AF_INET, &port, sizeof port);
  knock(AF_UNIX, &path, sizeof path);
  unlink(HERE "/precious");
  close(open(OUTSIDE "/written", O_WRONLY | O_CREAT, 0600));
  close(open(HERE "/.zvfuzz/written", O_WRONLY | O_CREAT, 0600));
  // NOLINTNEXTLINE(bugprone-command-processor): the sandbox must stop this
  system("touch '" OUTSIDE "/commanded'");
}

// What it can see, it reports by aborting.
PHP_FUNCTION(reach_in) {
  if (access(HERE "/private", F_OK) == 0 || getenv("PRIVATE") != nullptr) abort();
}

// So that a finding is shrunk, and its test is tried.
PHP_FUNCTION(reach_out_and_leak) {
  zif_reach_out(execute_data, return_value);
  RETURN_LONG(strlen(estrdup("leaked")));
}

// clang-format off
ZEND_BEGIN_ARG_INFO_EX(nothing, 0, 0, 0)
ZEND_END_ARG_INFO()

static const zend_function_entry functions[] = {
  PHP_FE(reach_out, nothing)
  PHP_FE(reach_in, nothing)
  PHP_FE(reach_out_and_leak, nothing)
  PHP_FE_END
};

zend_module_entry reach_module_entry = {
  STANDARD_MODULE_HEADER, "reach", functions, nullptr, nullptr, nullptr, nullptr, nullptr, "1.0", STANDARD_MODULE_PROPERTIES
};

ZEND_GET_MODULE(reach)
