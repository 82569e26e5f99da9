#include <set>

#include <gtest/gtest.h>

#include "base/random.h"
#include "base/space/shape.h"

namespace stillpoint::engine::test {
namespace {

std::set<Position> corners(const Shape& shape, const Cell& cell) {
  std::set<Position> points;
  for (const double i : {0, 1}) {
    for (const double j : {0, 1}) points.insert(shape.position({shape.site(cell.face, cell.face_point(i, j))}));
  }
  return points;
}

TEST(Cell, NeighborsShareTwoCornersToTheBitAcrossFacesToo) {
  const Shape shape = Shape::wgs84();
  Random random(1);
  for (int k = 0; k < 5000; ++k) {
    const int level = k % (Cell::max_level + 1);
    const auto index = [&] {
      return std::array{0, (1 << level) - 1, static_cast<int>(random.bits() % (1 << level))}[random.bits() % 3];
    };
    const Cell cell{k % 6, level, index(), index()};
    for (const Edge edge : all_edges) {
      const Cell neighbor = cube_neighbor(cell, edge);
      std::set<Position> both = corners(shape, cell);
      both.merge(corners(shape, neighbor));
      ASSERT_EQ(both.size(), 6);
      int ways_back = 0;
      for (const Edge back : all_edges) ways_back += static_cast<int>(cube_neighbor(neighbor, back) == cell);
      ASSERT_EQ(ways_back, 1);
    }
    ASSERT_EQ(shape.cell(shape.site(cell.face, cell.face_point(0.3, 0.6)), level), cell);
  }
}

TEST(Cell, APlaneEndsAtItsRim) {
  const Shape plane = Shape::plane(1000);
  EXPECT_EQ(plane.neighbor({0, 1, 0, 0}, Edge::left), std::nullopt);
  EXPECT_EQ(plane.neighbor({0, 1, 0, 0}, Edge::top), (Cell{0, 1, 0, 1}));
}

TEST(Cell, IdsAreThoseOfS2) {
  const Shape globe = Shape::sphere(6371000);
  EXPECT_EQ(Cell{3}.id(), 0x7000000000000000);
  // Manhattan, San Francisco and Sydney.
  EXPECT_EQ(globe.cell(globe.site({40.7484, -73.9857}), 8).id(), 0x89c2500000000000);
  EXPECT_EQ(globe.cell(globe.site({37.7749, -122.4194}), 6).id(), 0x8085000000000000);
  EXPECT_EQ(globe.cell(globe.site({-33.8688, 151.2093}), 6).id(), 0x6b13000000000000);
}

}  // namespace
}  // namespace stillpoint::engine::test
