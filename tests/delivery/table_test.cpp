// A user's own ordered map, built against an installation.
#include "tests/delivery/installed.hpp"

namespace zvfuzz {
namespace {

// One binary for every mistake, since building takes longer than finding them.
constexpr const char* broken_adapter = R"(
  #include <cstdlib>
  #include "tsl_adapter.hpp"

  struct Broken : TslAdapter {
    std::string mistake = std::getenv("MISTAKE");
    void erase(const Item& key) override {
      const auto found = map_.find(key);
      if (found == map_.end()) return;
      const std::string* const text = std::get_if<std::string>(&found->second);
      const char* const start = text != nullptr && text->size() > 20 ? text->data() : nullptr;
      if (mistake == "leak" && start != nullptr) sink = new char[24];
      if (mistake == "pool") { static std::string pool; pool.assign(size(), 'x'); }
      mistake == "order" ? map_.unordered_erase(key) : map_.erase(key);
      if (mistake == "dangling" && start != nullptr && map_.empty()) last = *start;
    }
    char* volatile sink = nullptr;
    volatile char last = 0;
  };
  std::unique_ptr<zvfuzz::OrderedMap> zvfuzz::make_map() { return std::make_unique<Broken>(); }
)";

class OwnTable : public InstalledTest {
 protected:
  void copy_example() { expect(0, "cp -r prefix/share/zvfuzz/examples/ordered_map map"); }
  Ran build(int status, const std::string& compiler) {
    return expect(status,
                  "cmake -S map -B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" "
                  "-DCMAKE_CXX_COMPILER=" +
                      compiler + " && cmake --build build");
  }
};

TEST_F(OwnTable, TheExamplePasses) {
  copy_example();
  build(0, "clang++-22");
  EXPECT_THAT(expect(0, "zvfuzz run --table build/tsl-table --time 3 --jobs 1").out,
              HasSubstr("No findings"));
  EXPECT_THAT(expect(0, "zvfuzz prune --table build/tsl-table").out, HasSubstr("kept"));
}

TEST_F(OwnTable, BrokenAdaptersAreCaughtAndShrunkButAPoolIsNoLeak) {
  copy_example();
  write("map/tsl_table.cpp", broken_adapter);
  build(0, "clang++-22");
  const std::string run = " zvfuzz run --table build/tsl-table --no-seeds --seed 1 --time 3 --jobs 1 --work ";
  EXPECT_THAT(expect(1, "MISTAKE=order" + run + "order").out, HasSubstr("mismatch: "));
  EXPECT_THAT(expect(1, "MISTAKE=leak" + run + "leak").out, HasSubstr("leak: "));
  expect(0, "MISTAKE=pool" + run + "pool");
  expect(0,
         "test $(cat order/tables/*/findings/*/program.php | grep -c ';') -le $((5 * $(ls "
         "order/tables/*/findings | wc -l)))");
  expect(1, "MISTAKE=order zvfuzz repro --table build/tsl-table order/tables/*/findings/*/program.php");

  write("long.php", "<?php $a[1] = 'longer than a short string'; unset($a[1]);");
  EXPECT_THAT(expect(1, "MISTAKE=dangling zvfuzz repro --table build/tsl-table long.php").out,
              HasSubstr("use after free"));
}

TEST_F(OwnTable, MistakesInSettingUpAreNamed) {
  copy_example();
  EXPECT_THAT(build(1, "g++").err, HasSubstr("needs Clang"));
  EXPECT_THAT(expect(2, "zvfuzz run --table /bin/cat").err, HasSubstr("not built by zvfuzz_add_table"));
  EXPECT_THAT(expect(2, "zvfuzz run --table missing").err, HasSubstr("cannot read missing"));
}

}  // namespace
}  // namespace zvfuzz
