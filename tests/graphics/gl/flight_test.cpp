// Scripted flights at 60 frames a second, with patches that come late and in any order.

#include "graphics/gl/scenes.h"
#include "graphics/scene/tour.h"
#include "support/executors.h"
#include "support/full_run.h"

namespace stillpoint::engine::test {
namespace {

using Patches = std::map<Cell, const DrawnPatch*>;

Patches by_cell(const Selection& selection) {
  Patches patches;
  for (const DrawnPatch& patch : selection.patches) patches[patch.mesh->cell] = &patch;
  return patches;
}

/// Returns a vertex's drawn position relative to the eye. On a stitched edge, an omitted vertex lies on the line
/// between its neighbors.
glm::dvec3 drawn(const DrawnPatch& patch, int i, int j, const Eye& eye) {
  const std::optional<int> edge = edge_of(i, j);
  const double morph = edge && ((patch.stitch.coarser_edges >> *edge) & 1) != 0 ? 0.0 : patch.stitch.morph_of(i, j);
  return (patch.mesh->vertices[j * mesh_side + i] - eye.position) + morph_offset(*patch.mesh, i, j) * (1.0 - morph);
}

/// Returns where the parent's patch draws the same point of the surface.
glm::dvec3 drawn_by_parent(const DrawnPatch& parent, const Cell& cell, int i, int j, const Eye& eye) {
  glm::dvec3 sum(0.0);
  for (const int source : morph_sources(i, j))
    sum += drawn(parent, (cell.i % 2 * mesh_steps + source % mesh_side) / 2,
                 (cell.j % 2 * mesh_steps + source / mesh_side) / 2, eye);
  return sum / 2.0;
}

/// Returns the largest distance, in pixels, between a vertex of `own` and the same point of `other`.
double worst_jump(const Patches& own, const Patches& other, const Eye& eye) {
  const double focal_length = eye.lens.focal_length();
  const auto pixel = [&](const glm::dvec3& offset) {
    const glm::dvec3 seen = offset * eye.body_from_eye;
    return glm::dvec2(seen) * (focal_length / std::max(-seen.z, 1e-9));
  };
  double worst = 0.0;
  for (const auto& [cell, patch] : own) {
    Cell above = cell;
    while (above.level > 0 && !other.contains(above)) above = above.parent();
    if (!other.contains(above)) continue;
    if (cell.level > above.level + 1) return HUGE_VAL;
    const DrawnPatch& match = *other.at(above);
    const auto parts = [](const Stitch& stitch) {
      return std::tie(stitch.coarser_edges, stitch.morph, stitch.edge_morph);
    };
    if (above == cell && parts(patch->stitch) == parts(match.stitch)) continue;
    for (int k = 0; k < mesh_side * mesh_side; ++k) {
      const int i = k % mesh_side;
      const int j = k / mesh_side;
      const glm::dvec2 at = pixel(drawn(*patch, i, j, eye));
      if (std::abs(at.x) > eye.lens.width / 2.0 || std::abs(at.y) > eye.lens.height / 2.0) continue;
      worst = std::max(worst, glm::distance(at, pixel(above == cell ? drawn(match, i, j, eye)
                                                                    : drawn_by_parent(match, cell, i, j, eye))));
    }
  }
  return worst;
}

/// Counts the pixels that show sky although their rays pass below the lowest ground.
int holes(const DepthPicture& depth, const Ground& ground, const Eye& eye) {
  const glm::dvec3 center = Position{} - eye.position;
  const double core = 0.995 * ground.shape().radius() + ground.height_bounds().low;
  int count = 0;
  for (int y = 0; y < depth.height; ++y) {
    for (int x = 0; x < depth.width; ++x) {
      const glm::dvec3 ray = glm::normalize(ray_through(eye, x + 0.5, y + 0.5));
      const bool sky = std::isinf(depth.at(x, y));
      const bool must_hit = glm::dot(ray, center) > 0 && glm::length(glm::cross(ray, center)) < core;
      // A sky pixel with ground on all four sides is a hole too.
      const auto ground_at = [&](int i, int j) {
        return i >= 0 && j >= 0 && i < depth.width && j < depth.height && !std::isinf(depth.at(i, j));
      };
      count += static_cast<int>(sky && (must_hit || (ground_at(x - 1, y) && ground_at(x + 1, y) &&
                                                     ground_at(x, y - 1) && ground_at(x, y + 1))));
    }
  }
  return count;
}

struct Flight : RenderTest {
  void fly(const std::vector<Viewpoint>& path) {
    const bool full = is_full_run();
    const Lens lens = full ? Lens{} : Lens{60, 384, 216};
    ManualExecutor executor;
    Display display(world, executor);
    const auto show = [&](const Viewpoint& viewpoint) {
      display.transform().center_on(body.ground.shape(), viewpoint);
      DrawList list = display.frame(lens, 1.0 / 60);
      display.wait();
      return list;
    };
    DrawList last;
    for (display.cut(); !last.settled; executor.run()) last = show(path.front());
    double worst = 0.0;
    int changes = 0;
    for (std::size_t frame = 0; frame < path.size(); ++frame) {
      DrawList next = show(path[frame]);
      const Eye& eye = next.eye;
      // Two cores generate about this many patches in a frame.
      executor.run(12);
      const Patches before = by_cell(last.terrain);
      const Patches after = by_cell(next.terrain);
      const double jump = std::max(worst_jump(before, after, eye), worst_jump(after, before, eye));
      ASSERT_LE(jump, 0.5) << "frame " << frame;
      worst = std::max(worst, jump);
      changes += static_cast<int>(std::ranges::count_if(
          after, [&](const auto& entry) { return entry.first.level > 0 && before.contains(entry.first.parent()); }));
      if (full || frame % 12 == 0) {
        ASSERT_EQ(holes(renderer.depth({.body = next.body, .eye = eye, .terrain = next.terrain, .realtime = true}),
                        body.ground, eye),
                  0)
            << "frame " << frame;
      }
      last = std::move(next);
    }
    EXPECT_GT(changes, 100);
    EXPECT_GT(worst, 0.1);
    finest = last.terrain.patches.front().mesh->cell.level;
    RecordProperty("worst_jump", std::to_string(worst));
    RecordProperty("finest", finest);
  }

  World world = open_world("earthlike");
  const Body& body = world.bodies.front();
  int finest = 0;
};

TEST_F(Flight, ADescentFromOrbitToEyeLevelHasNoHoleAndNoJump) {
  std::vector<Viewpoint> path;
  for (const TourStop& stop : plan_tour(body, world.find_viewpoint("landing"), 1200)) path.push_back(stop.viewpoint);
  EXPECT_NEAR(body.altitude(path.front().place.position), 2e7, 1e4);
  EXPECT_NEAR(body.altitude(path.back().place.position), 2, 0.01);
  // Morphs have a speed limit, so the terrain settles a little after the eye arrives.
  path.insert(path.end(), 120, path.back());
  fly(path);
  EXPECT_GE(finest, 19);
}

TEST_F(Flight, ALowPassOverMountainsAtAKilometerASecondHasNoHoleAndNoJump) {
  const Coordinates start = world.find_viewpoint("summit").place.where;
  std::vector<Viewpoint> path;
  const int frames = case_count(240, 600);
  for (int frame = 0; frame < frames; ++frame) {
    const double north = 1000.0 * (frame - frames / 2.0) / 60;
    path.push_back({.place = body.place({start.lat + north / 111195, start.lon}, 100), .attitude = {0, -10}});
  }
  fly(path);
  EXPECT_GE(finest, 13);
}

TEST_F(Flight, ATriangleSeenEdgeOnLeavesNoHole) {
  const Eye eye{.position = body.place({0, 0}, 1000).position};
  // Two triangles surround one pixel's center, with a sliver between them that barely faces away. The last triangle
  // crosses the picture's edge, which sends all four through the clipper.
  const std::vector<glm::dvec2> corners{{3.5062, 0.2817},  {2.3520, -0.1513}, {-3.4419, -0.2772}, {-2.2924, -0.1855},
                                        {-1.1830, 0.4275}, {20, 20},          {9000, 40},         {9000, 20}};
  const auto mesh = std::make_shared<BintreeMesh>();
  for (const glm::dvec2& corner : corners)
    mesh->vertices.push_back({eye.position + 150.0 * ray_through(eye, 1237.5 + corner.x, 479.5 + corner.y)});
  mesh->indices = {0, 1, 2, 0, 2, 3, 0, 3, 4, 5, 6, 7};
  const DrawList list{.body = body_parameters(body), .eye = eye, .terrain = {.triangles = 4, .bintree = mesh}};
  EXPECT_NEAR(renderer.depth(list).at(1237, 479), 150, 0.01);
}

TEST_F(Flight, WhileTerrainLoadsNoScatterFloatsAndABuriedEyeIsReported) {
  // Ridges 200 m high that the coarse patches miss, under a forest.
  const World hills = world_from(R"(format = 1
[[body]]
radius = 1e6
layer = [{ wavelength = 1500, amplitude = 200, octaves = 4 }]
surface = [{ type = "forest", color = "#204020" }]
scatter = [{ kind = "conifer", spacing = 30 }])");
  const Body& planet = hills.bodies.front();
  const Lens lens{60, 160, 90};
  int buried = 0;
  std::size_t trees = 0;
  Random random(3);
  for (int place = 0; place < 3; ++place) {
    ManualExecutor executor;
    Display display(hills, executor);
    const Viewpoint viewpoint{.place = planet.place(random_coordinates(planet.ground.shape(), random), 2)};
    display.transform().center_on(planet.ground.shape(), viewpoint);
    for (DrawList list; !list.settled; executor.run(8)) {
      list = display.frame(lens, 0.5);
      // Finds by bisection how far the drawn ground is above a point.
      const auto gap_under = [&](const Position& point) {
        const Location location = planet.ground.shape().locate(point);
        for (const DrawnPatch& patch : list.terrain.patches) {
          if (planet.ground.shape().cell(location.site, patch.mesh->cell.level) != patch.mesh->cell) continue;
          double low = -1000.0;
          for (int halvings = 0; halvings < 17; ++halvings) {
            const double step = std::ldexp(1000.0, -halvings);
            if (is_under_patch(planet.ground.shape(), *patch.mesh, patch.stitch, {location.site, low + step}))
              low += step;
          }
          return low - location.height;
        }
        return 0.0;
      };
      buried += static_cast<int>(list.eye_buried);
      if (gap_under(list.eye.position) > 0.1) {
        ASSERT_TRUE(list.eye_buried);
      }
      for (const InstanceBatch& batch : list.batches) {
        for (const Instance& tree : std::span(*batch.instances).first(std::min(batch.count, 5))) {
          const glm::dvec3 offset = batch.anchor + tree.offset;
          // The gap must be under 12 pixels, or a fifth of the tree's height.
          const double allowed = std::max(12 * glm::length(offset) / lens.focal_length(), 0.2 * batch.largest);
          ASSERT_LT(std::abs(gap_under(list.eye.position + offset)), allowed);
          ++trees;
        }
      }
    }
  }
  EXPECT_GT(buried, 0);
  EXPECT_GT(trees, 100);
}

TEST_F(Flight, ASuddenTurnOrAnUnannouncedTeleportLeavesNoHole) {
  ThreadPool workers;
  Display display(world, workers);
  const Lens lens{60, 160, 90};
  Viewpoint viewpoint = world.find_viewpoint("landing");
  display.transform().center_on(body.ground.shape(), viewpoint);
  display.still(lens);
  Random random(1);
  for (int frame = 0; frame < 60; ++frame) {
    if (frame % 5 == 4) viewpoint.attitude = {random.between(0, 360), random.between(-80, 0)};
    if (frame == 40) viewpoint.place = body.place({-40, 100}, 3e6);
    display.transform().center_on(body.ground.shape(), viewpoint);
    const DrawList list = display.frame(lens, 1.0 / 60);
    ASSERT_EQ(
        holes(renderer.depth({.body = list.body, .eye = list.eye, .terrain = list.terrain}), body.ground, list.eye), 0)
        << frame;
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
