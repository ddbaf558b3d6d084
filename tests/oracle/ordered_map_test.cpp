// The two-tree map that the whole model stands on.
#include "oracle/ordered_map.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace oracle {
namespace {

using Map = OrderedMap<int, char>;

std::vector<int> keys(Map& map) {
  std::vector<int> listed;
  for (const auto& [age, entry] : map) listed.push_back(entry.key);
  return listed;
}

Map of(std::initializer_list<int> inserted) {
  Map map;
  for (const int key : inserted) map.find_or_insert(key, '-');
  return map;
}

TEST(OracleMap, AnExistingKeyKeepsItsPlaceAndAReinsertedOneGoesLast) {
  Map map = of({3, 1, 2, 3});
  EXPECT_EQ(keys(map), (std::vector{3, 1, 2}));
  EXPECT_EQ(map.take(3), '-');
  EXPECT_EQ(map.take(3), std::nullopt);
  EXPECT_EQ(map.find_or_insert(3, 'n'), 'n');
  EXPECT_EQ(keys(map), (std::vector{1, 2, 3}));
}

TEST(OracleMap, APositionSurvivesErasesAndMovesOnFromItsOwnEntry) {
  Map map = of({10, 20, 30});
  const Age second = map.position(1);
  map.take(10);
  EXPECT_EQ(map.at(second)->second.key, 20);
  EXPECT_EQ(map.rank(second), 0U);
  map.take(20);
  EXPECT_EQ(map.at(second)->second.key, 30);
}

TEST(OracleMap, APositionPastTheEndMeetsTheNextInsert) {
  Map map = of({10});
  const Age end = map.position(1);
  EXPECT_TRUE(map.at(end) == map.end());
  map.find_or_insert(5, '-');
  EXPECT_EQ(map.at(end)->second.key, 5);
}

}  // namespace
}  // namespace oracle
