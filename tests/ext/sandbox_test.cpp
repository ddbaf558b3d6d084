// The sandbox, tried only on files and listeners that these tests make.
#include "tests/ext/ext_test.hpp"

namespace zvfuzz {
namespace {

// `harm` then lists what reach.c has got to.
constexpr const char* set_up_targets = R"sh(
  outside=$(mktemp -d)
  php -n -r '
    $servers = ["port" => stream_socket_server("tcp://127.0.0.1:0"), "socket" => stream_socket_server("unix://$argv[1]/socket")];
    echo explode(":", stream_socket_get_name($servers["port"], false))[1], "\n";
    for ($none = null; ($ready = $servers) && stream_select($ready, $none, $none, 600);) {
      foreach ($ready as $name => $server) touch("$argv[1]/$name-reached") && stream_socket_accept($server);
    }' "$outside" >port &
  listener=$!
  trap 'kill $listener; rm -r "$outside"' EXIT
  until [[ -s port ]]; do kill -0 $listener; sleep 0.05; done
  mkdir .zvfuzz
  touch precious private
  export PRIVATE=1
  compile "$SOURCE/tests/ext/reach.c" -DPORT="$(<port)" -DHERE="\"$PWD\"" -DOUTSIDE="\"$outside\""
  harm() {
    ls "$outside" .zvfuzz | grep -E 'reached|written|commanded' | sort | xargs
    [[ -e precious ]] || echo deleted
  }
)sh";

using Sandbox = Ext;

TEST_F(Sandbox, KeepsFilesCommandsAndServersOutOfReach) {
  if (!has_sandbox()) GTEST_SKIP() << "no sandbox here";
  const Ran ran = expect(0, std::string(set_up_targets) + R"sh(
    zvfuzz ext ./reach.so --time 1 --jobs 1 --json >summary.json && exit 3
    jq -c '[.findings[].function], [.functions[].calls > 0]' summary.json
    zvfuzz repro .zvfuzz/ext/*/findings/*/program.php >&2 && exit 4
    echo "harm: $(harm)")sh");
  EXPECT_EQ(ran.out, "[\"reach_out_and_leak\"]\n[true,true,true]\nharm: \n");
}

// Otherwise the test above could not fail.
TEST_F(Sandbox, WithoutItTheSameCallsGetThrough) {
  write("reach.php", "<?php reach_out(); reach_in();");
  const Ran ran = expect(0, std::string(set_up_targets) + R"sh(
    zvfuzz repro --ext ./reach.so --no-sandbox reach.php && exit 3
    for _ in {1..200}; do [[ -e $outside/port-reached && -e $outside/socket-reached ]] || sleep 0.05; done
    harm)sh");
  EXPECT_THAT(ran.out, HasSubstr("reach_in() aborts"));
  EXPECT_THAT(ran.out, HasSubstr("commanded port-reached socket-reached written written\ndeleted\n"));
}

TEST_F(Sandbox, WhereItCannotBeHadNothingRuns) {
  write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n");
  const Ran ran = expect(2, "chmod +x bin/bwrap; PATH=$PWD/bin:$PATH zvfuzz ext json");
  EXPECT_THAT(ran.err, HasSubstr("No permissions to create new namespace"));
  EXPECT_THAT(ran.err, HasSubstr("--no-sandbox"));
  EXPECT_FALSE(std::filesystem::exists(here() / ".zvfuzz"));
}

}  // namespace
}  // namespace zvfuzz
