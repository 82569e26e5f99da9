#include "ground/lod/patch_cache.h"

#include <gtest/gtest.h>

#include "support/executors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

struct PatchCacheTest : testing::Test {
  /// Requests the cells numbered from `first` to before `end`. Higher numbers have higher priority.
  void frame(int first, int end) {
    cache.begin_frame();
    for (int i = first; i < end; ++i) cache.request(cell(i), true, i);
    cache.end_frame();
  }
  bool has(int i) {
    cache.begin_frame();
    return cache.find(cell(i)).tile != nullptr;
  }
  static Cell cell(int i) { return {0, 10, i, 0}; }

  static constexpr std::size_t budget = 2 << 20;
  ManualExecutor executor;
  PatchCache cache{body_from("size = 1000").ground, executor, budget};
};

TEST_F(PatchCacheTest, BuildsTheHighestPriorityFirstWhicheverTaskRuns) {
  frame(0, 6);
  executor.run(2);
  EXPECT_TRUE(has(5) && has(4));
  EXPECT_FALSE(has(3) || has(0));
}

TEST_F(PatchCacheTest, OrdersNegativePrioritiesToo) {
  // Equal priorities go in the order of the cells, so these priorities ask for the opposite order.
  cache.begin_frame();
  for (int i = 0; i < 6; ++i) cache.request(cell(i), true, i - 10.0);
  cache.end_frame();
  executor.run(2);
  EXPECT_TRUE(has(5) && has(4));
  EXPECT_FALSE(has(3) || has(0));
}

TEST_F(PatchCacheTest, ARequestLapsesUnlessRepeated) {
  frame(0, 3);
  frame(7, 8);
  executor.run();
  EXPECT_TRUE(has(7));
  EXPECT_FALSE(has(2));
}

TEST_F(PatchCacheTest, StaysInItsBudgetByDroppingTheLeastRecentlyUsed) {
  for (int i = 0; i < 60; ++i) {
    frame(i, i + 3);
    executor.run();
    ASSERT_LE(cache.bytes(), budget);
  }
  EXPECT_TRUE(has(55));
  EXPECT_FALSE(has(10));
  EXPECT_TRUE(cache.find(Cell{}).tile);
}

TEST_F(PatchCacheTest, DefersTheLowestPrioritiesThatDoNotFit) {
  frame(0, 100);
  executor.run();
  EXPECT_GT(cache.pressure(), 1.0);
  EXPECT_TRUE(has(99));
  EXPECT_FALSE(has(50));
  EXPECT_LE(cache.bytes(), budget + budget / 10);
}

}  // namespace
}  // namespace stillpoint::engine::test
