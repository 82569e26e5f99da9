#include "ground/lod/cell_map.h"

#include <map>
#include <random>

#include <gmock/gmock.h>

namespace stillpoint::engine {
namespace {

TEST(CellMap, AgreesWithAStandardMapThroughInsertionsAndErasures) {
  std::mt19937 random(7);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  CellMap<int> map;
  std::map<Cell, int> expected;
  for (int step = 0; step < 50000; ++step) {
    const Cell cell{below(6), 5, below(12), below(12)};
    const int* found = map.find(cell);
    ASSERT_EQ(found != nullptr, expected.contains(cell));
    if (found == nullptr) {
      map[cell] = expected[cell] = step;
    } else {
      ASSERT_EQ(*found, expected.extract(cell).mapped());
      map.erase(cell);
    }
  }
  EXPECT_EQ((std::map<Cell, int>(map.begin(), map.end())), expected);
}

}  // namespace
}  // namespace stillpoint::engine
