#!/bin/sh
# A libFuzzer binary to all appearances: it becomes the php beside it, with the host loaded. PHP gets this file
# as its script, and the host takes over before it is compiled.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
asan=$(cd "$here" && echo libclang_rt.asan-*.so)
export LD_LIBRARY_PATH="$here${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export LD_PRELOAD="libzvfuzz_php_host.so $asan libzvfuzz_stdc++.so"
exec "$here/php" -n -d "extension_dir=\"$here\"" -d extension=zvfuzz.so -d display_errors=stderr -d log_errors=0 \
  -d zend.exception_ignore_args=1 -d register_argc_argv=0 -d variables_order=G "$here/zvfuzz-php" "$@"
# <?php exit(2); // Reached only if the extension did not load.
