#include "ground/lod/terrain_lod.h"

#include <map>

#include <gtest/gtest.h>

#include "ground/lod/weld.h"
#include "support/executors.h"
#include "support/topology.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

void expect_watertight(const Shape& shape, const Selection& selection) {
  const WeldedMesh mesh = weld(shape, selection);
  const Topology topology = topology_of(mesh.positions.size(), mesh.indices);
  EXPECT_EQ(mesh.indices.size(), 3 * selection.triangles);
  EXPECT_EQ(topology.bad_edges, 0);
  EXPECT_EQ(topology.euler, shape.flat() ? 1 : 2);
  if (!shape.flat()) {
    EXPECT_EQ(topology.open_edges, 0);
  }
}

std::vector<Cell> cells_of(const Selection& selection) {
  std::vector<Cell> cells;
  cells.reserve(selection.patches.size());
  for (const DrawnPatch& patch : selection.patches) cells.push_back(patch.mesh->cell);
  return cells;
}

TEST(TerrainLod, TheWholeBodyIsWatertightFromRandomCameras) {
  ThreadPool pool;
  Random random(1);
  for (const std::string_view name : sample_names) {
    const Body body = sample_body(name);
    for (const auto rule : {LodOptions::Rule::screen_error, LodOptions::Rule::distance}) {
      SCOPED_TRACE(name);
      TerrainLod lod(body.ground, pool, {.rule = rule, .cull = false});
      expect_watertight(body.ground.shape(), lod.settle(random_eye(body, random)));
    }
  }
}

TEST(TerrainLod, ItIsWatertightOverACubesCornerAndAtThePoles) {
  ThreadPool pool;
  const Body body = sample_body("every kind");
  TerrainLod lod(body.ground, pool, {.cull = false});
  for (const Coordinates& where : {Coordinates{35.264389682754654, 45}, {-90, 0}, {0, -135}}) {
    expect_watertight(body.ground.shape(), lod.settle(eye_at(body, where, 30, {0, -80})));
  }
}

TEST(TerrainLod, ADescentWithTooFewBuildsGetsALittleCoarserAndDoesNotStall) {
  const Body body = preset_body("earthlike");
  ManualExecutor executor;
  TerrainLod lod(body.ground, executor, {});
  const auto frame_at = [&](double altitude) {
    return lod.update(eye_at(body, {42.5 - 1.5 * altitude / 111e3, -60.7}, altitude, {0, -30}, {60, 1280, 720}),
                      1.0 / 60);
  };
  double altitude = 4e5;
  while (!frame_at(altitude).settled) executor.run();
  double coarseness = 0.0;
  for (int frame = 0; frame < 400; ++frame) {
    executor.run(2);
    coarseness = std::max(coarseness, frame_at(altitude *= 0.988).coarseness);
  }
  EXPECT_LT(coarseness, 4.0);
  int frames = 0;
  while (!frame_at(altitude).settled && ++frames < 1000) executor.run();
  EXPECT_LT(frames, 1000);
}

TEST(TerrainLod, ItIsWatertightInFlightWhilePatchesComeLateAndMorph) {
  ManualExecutor executor;
  const Body body =
      body_from("radius = 20000\nlayer = [{ kind = 'ridged', wavelength = 4000, amplitude = 500, octaves = 12 }]");
  TerrainLod lod(body.ground, executor, {.cull = false});
  int morphing = 0;
  for (int frame = 0; frame < 120; ++frame) {
    const double altitude = 5.0 + std::pow(frame - 70, 2.0);
    const Selection selection = lod.update(eye_at(body, {34 + 0.02 * frame, 45}, altitude, {7.0 * frame, -40}), 0.07);
    executor.run(25);
    if (frame % 6 != 0) continue;
    expect_watertight(body.ground.shape(), selection);
    for (const DrawnPatch& patch : selection.patches) morphing += static_cast<int>(patch.stitch.morph < 1.0F);
  }
  EXPECT_GT(morphing, 50);
}

TEST(TerrainLod, AFrameNeverWaitsAndAParentStandsInForItsChildren) {
  ManualExecutor executor;
  const Body body = preset_body("moon");
  TerrainLod lod(body.ground, executor, {.cull = false});
  const Eye eye = eye_at(body, {0, 0}, 50000, {0, -90});
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(lod.update(eye, 1).patches.size(), 6);
  Selection selection;
  for (int frame = 0; frame < 100 && !selection.settled; ++frame) {
    executor.run();
    selection = lod.update(eye, 0.1);
  }
  EXPECT_TRUE(selection.settled);
  EXPECT_GE(selection.patches.front().mesh->cell.level, 5);
}

/// Returns the height of the drawn surface of a plane at the points of a grid.
std::map<std::pair<int, int>, double> drawn_heights(const Shape& shape, const Selection& selection) {
  const WeldedMesh mesh = weld(shape, selection);
  std::map<std::pair<int, int>, double> heights;
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    glm::dmat3 corners;
    for (int n = 0; n < 3; ++n)
      corners[n] = (mesh.positions[mesh.indices[k + n]] - Position{}) / glm::dvec3(7.3, 7.3, 1);
    const glm::dvec3 low = glm::min(corners[0], glm::min(corners[1], corners[2]));
    const glm::dvec3 high = glm::max(corners[0], glm::max(corners[1], corners[2]));
    const glm::dmat3 weights_at =
        glm::inverse(glm::dmat3(glm::dvec3(glm::dvec2(corners[0]), 1), glm::dvec3(glm::dvec2(corners[1]), 1),
                                glm::dvec3(glm::dvec2(corners[2]), 1)));
    for (auto y = static_cast<int>(std::ceil(low.y)); y <= high.y; ++y) {
      for (auto x = static_cast<int>(std::ceil(low.x)); x <= high.x; ++x) {
        const glm::dvec3 weights = weights_at * glm::dvec3(x, y, 1);
        if (std::min({weights.x, weights.y, weights.z}) >= -1e-9) heights[{x, y}] = (corners * weights).z;
      }
    }
  }
  return heights;
}

TEST(TerrainLod, ASplitOrAMergeDoesNotMoveTheSurface) {
  ManualExecutor executor;
  const Body body = body_from("size = 1000\nlayer = [{ wavelength = 60, amplitude = 20, octaves = 5 }]");
  TerrainLod lod(body.ground, executor,
                 {.rule = LodOptions::Rule::distance, .view_distance = 15, .cull = false, .morph_seconds = 1});
  int changes = 0;
  const auto eye_above = [&](double altitude) {
    return eye_at(body, {-400, 300}, altitude, {0, -90}, {150, 100, 100});
  };
  double now = 5000.0;
  while (!lod.update(eye_above(now), 1).settled) executor.run();
  for (const double altitude : {50.0, 5000.0}) {
    // The eye flies there while no time passes, because a jump would skip the morph.
    while (std::abs(std::log(altitude / now)) > 0.1) lod.update(eye_above(now *= altitude > now ? 1.1 : 0.9), 0);
    const Eye eye = eye_above(altitude);
    Selection last = lod.update(eye, 1e-7);
    for (int frame = 0; frame < 30; ++frame) {
      executor.run();
      // Morphs run almost to their end, so that only the tree changes in the next frame.
      const Selection next = lod.update(eye, frame % 3 == 1 ? 1 - 2e-7 : 1.5e-7);
      if (frame % 3 != 1 && cells_of(next) != cells_of(last)) {
        ++changes;
        const auto before = drawn_heights(body.ground.shape(), last);
        for (const auto& [point, height] : drawn_heights(body.ground.shape(), next))
          ASSERT_NEAR(height, before.at(point), 1e-3);
      }
      last = next;
    }
  }
  EXPECT_GE(changes, 3);
}

TEST(TerrainLod, EveryDrawnPatchMeetsThePixelError) {
  ThreadPool pool;
  const World world = open_world("earthlike");
  const Body& body = world.bodies.front();
  const Eye eye = eye_at(body, world.find_viewpoint("summit").place.where, 300, {270, -10}, {60, 320, 180});
  std::size_t last = 0;
  for (const double allowed : {4.0, 1.0}) {
    const Selection selection =
        TerrainLod(body.ground, pool, {.pixel_error = allowed, .for_picture = false}).settle(eye);
    for (const DrawnPatch& patch : selection.patches) {
      ASSERT_LE(patch.tile->error * eye.lens.focal_length() / patch.box.distance_to(eye.position), allowed);
    }
    EXPECT_GT(selection.triangles, last * 3 / 2);
    EXPECT_GT(selection.culled_horizon, 0);
    EXPECT_GT(selection.culled_view, 0);
    last = selection.triangles;
  }
}

TEST(TerrainLod, ALongerViewDistanceGivesMoreDetailUpToTheBudget) {
  ThreadPool pool;
  const Body body = body_from("radius = 6371000");
  const auto view = [&](double distance) {
    const LodOptions options{.rule = LodOptions::Rule::distance, .view_distance = distance, .memory_budget = 128 << 20};
    return TerrainLod(body.ground, pool, options).settle(eye_at(body, {1, 2}, 2, {}));
  };
  const Selection usual = view(50);
  const Selection huge = view(1e6);
  EXPECT_GT(usual.triangles, view(20).triangles);
  EXPECT_EQ(usual.relaxed, 1.0);
  EXPECT_GT(huge.relaxed, 1000.0);
  EXPECT_EQ(huge.patches.front().mesh->cell.level, usual.patches.front().mesh->cell.level);
}

TEST(TerrainLod, AStillDoesNotDependOnThreadsOrOnEarlierFrames) {
  const Body body = preset_body("desert");
  const Eye eye = eye_at(body, {10, 3}, 40, {90, -10});
  ThreadPool one(1);
  ThreadPool many(5);
  TerrainLod used(body.ground, many);
  used.settle(eye_at(body, {10, 3.0001}, 2, {270, -30}));
  used.update(eye, 0.01);
  EXPECT_EQ(cells_of(used.settle(eye)), cells_of(TerrainLod(body.ground, one).settle(eye)));
}

TEST(TerrainLod, TurningAfterAStillShowsGroundAtOnce) {
  ThreadPool pool;
  const Body body = preset_body("moon");
  TerrainLod lod(body.ground, pool);
  lod.settle(eye_at(body, {1, 2}, 100, {0, -10}));
  const Selection turned = lod.update(eye_at(body, {1, 2}, 100, {180, -10}), 0.01);
  ASSERT_FALSE(turned.patches.empty());
  for (const DrawnPatch& patch : turned.patches) ASSERT_TRUE(patch.mesh && patch.tile);
}

TEST(TerrainLod, ASmallBudgetCoarsensTheWholeViewAndIsKept) {
  ThreadPool pool;
  const Body body = preset_body("moon");
  constexpr std::size_t budget = 32 << 20;
  TerrainLod lod(body.ground, pool, {.memory_budget = budget});
  const Selection selection = lod.settle(eye_at(body, {1, 2}, 20, {0, -10}, {}));
  EXPECT_TRUE(selection.settled);
  EXPECT_GT(selection.relaxed, 1.0);
  EXPECT_LE(lod.bytes(), budget);
  EXPECT_GE(selection.patches.front().mesh->cell.level, 14);
}

}  // namespace
}  // namespace stillpoint::engine::test
