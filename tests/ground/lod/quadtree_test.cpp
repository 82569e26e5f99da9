#include "ground/lod/quadtree.h"

#include <map>
#include <set>

#include <gtest/gtest.h>

#include "base/random.h"
#include "ground/lod/distance_rule.h"

namespace stillpoint::engine::test {
namespace {

/// Feeds the selector the distances that P-152 lists, by its numbers: the root is 0, its children 1 to 4, and theirs
/// 5 to 20. A node that the trace does not list must not be asked about.
class Trace : public Refiner {
 public:
  explicit Trace(std::map<int, double> distances) : distances_(std::move(distances)) {
    tree_.update(*this, 1.0);
    tree_.for_each_cell([this](const Cell& cell) {
      if (!tree_.is_split(cell)) drawn.insert(number(cell));
    });
  }

  static int number(const Cell& cell) { return cell.level == 0 ? 0 : 4 * number(cell.parent()) + 1 + cell.quadrant(); }

  bool wants_split(const Cell& cell) override {
    const double distance = distances_.at(number(cell));
    ++visited;
    if (cell.level == rule_.finest_level && rule_.within_range(cell.level, distance))
      leaves_in_range.insert(number(cell));
    return rule_.splits(cell.level, distance);
  }
  bool children_ready(const Cell& /*cell*/) override { return true; }

  int visited = 0;
  std::set<int> leaves_in_range;
  std::set<int> drawn;

 private:
  std::map<int, double> distances_;
  DistanceRule rule_{.view_distance = 30, .finest_level = 2};
  Quadtree tree_{Shape::plane(100)};
};

TEST(DistanceRule, FirstTraceOfP152) {
  const Trace trace({{0, 46.818398},
                     {1, 60.809765},
                     {2, 18.453243},
                     {3, 87.349358},
                     {4, 63.461105},
                     {9, 28.831198},
                     {10, 27.726509},
                     {11, 27.210642},
                     {12, 26.627022}});
  EXPECT_EQ(trace.visited, 9);
  EXPECT_EQ(trace.leaves_in_range, (std::set{9, 10, 11, 12}));
  EXPECT_EQ(trace.drawn, (std::set{1, 3, 4, 9, 10, 11, 12}));
}

TEST(DistanceRule, SecondTraceOfP152) {
  const Trace trace({{0, 44.358543},
                     {1, 53.603680},
                     {2, 20.225315},
                     {3, 84.271286},
                     {4, 66.791267},
                     {5, 67.052711},
                     {6, 72.205887},
                     {7, 41.021362},
                     {8, 44.516945},
                     {9, 24.109743},
                     {10, 26.365093},
                     {11, 30.481152},
                     {12, 33.372673}});
  EXPECT_EQ(trace.visited, 13);
  EXPECT_EQ(trace.leaves_in_range, (std::set{9, 10}));
  EXPECT_EQ(trace.drawn, (std::set{3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
}

TEST(DistanceRule, WithEverythingInRangeAll21NodesAreVisited) {
  std::map<int, double> distances;
  for (int node = 0; node < 21; ++node) distances[node] = 1.0;
  EXPECT_EQ(Trace(distances).visited, 21);
}

/// A refiner that wants one deep cell, and reports children as ready at random.
struct Drill : Refiner {
  bool wants_split(const Cell& cell) override {
    const int finer = target.level - cell.level;
    return finer > 0 && cell == Cell{target.face, cell.level, target.i >> finer, target.j >> finer};
  }
  bool children_ready(const Cell& /*cell*/) override { return random.bits() % 3 > 0; }

  Cell target;
  Random random{1};
};

void expect_balanced(const Quadtree& tree) {
  tree.for_each_cell([&](const Cell& cell) {
    if (tree.is_split(cell)) return;
    const Stitch stitch = tree.stitch(cell);
    for (const Edge edge : all_edges) {
      const Cell neighbor = cube_neighbor(cell, edge);
      if (cell.level > 1) {
        EXPECT_TRUE(tree.is_split(neighbor.parent().parent()));
      }
      // A finer neighbor knows nothing of this patch's morph, so there must be none.
      if (tree.is_split(neighbor)) {
        EXPECT_EQ(stitch.edge_morph[static_cast<int>(edge)], 1.0F);
      }
    }
  });
}

TEST(Quadtree, NeighborsDifferByOneLevelAtMostWhileItChanges) {
  Quadtree tree(Shape::sphere(1000));
  Drill drill;
  for (int round = 0; round < 12; ++round) {
    // Every other target is at a corner of the cube.
    const auto index = [&] { return round % 2 == 0 ? 0 : static_cast<int>(drill.random.bits() % 1024); };
    drill.target = {round % 6, 10, index(), index()};
    int frames = 0;
    for (; !tree.update(drill, 0.3) && frames < (round % 3 == 2 ? 500 : 25); ++frames) expect_balanced(tree);
    if (round % 3 == 2) {
      EXPECT_TRUE(tree.is_split(drill.target.parent()) && frames < 500);
    }
  }
  drill.target = {};
  tree.update(drill, 1.0);
  EXPECT_FALSE(tree.is_split(Cell{5}));
}

}  // namespace
}  // namespace stillpoint::engine::test
