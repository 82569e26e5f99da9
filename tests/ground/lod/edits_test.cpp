#include <set>

#include <gtest/gtest.h>

#include "ground/lod/roam.h"
#include "ground/lod/terrain_lod.h"
#include "ground/lod/weld.h"
#include "support/executors.h"
#include "support/topology.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

const char* const planet =
    "format = 1\n[[body]]\nradius = 30000\nlayer = [{ kind = 'ridged', wavelength = 900, amplitude = 90, octaves = 6 "
    "}]";
constexpr std::string_view tower_in_the_sea =
    "radius = 6371000\nsea_level = 300\nlayer = [{ kind = 'flatten', at = [46.5, 8], radius = 50, height = 310 }]";
const LodOptions coarse{.pixel_error = 6, .for_picture = false, .cull = false};

TEST(Edits, OnlyThePatchesTouchedAreMadeAgainAndNoFrameHasACrack) {
  World world = world_from(planet);
  const Body& body = world.bodies[0];
  const Eye eye = eye_at(body, {10, 10}, 60, {0, -40});
  ManualExecutor executor;
  TerrainLod lod(body.ground, executor, coarse);
  Selection selection;
  while (!(selection = lod.update(eye, 1)).settled) executor.run();
  const Selection before = selection;

  for (int frame = 0; frame < 6 || !selection.settled; ++frame) {
    ASSERT_LT(frame, 2000);
    if (frame < 6) world.flatten(0, {{{{10.1 + frame * 0.02, 10}, 120}}, {8, 5}});
    lod.follow(body.ground);
    selection = lod.update(eye, 0.1);
    executor.run(3);
    if (frame % 3 != 0) continue;
    const WeldedMesh mesh = weld(body.ground.shape(), selection);
    ASSERT_EQ(topology_of(mesh.positions.size(), mesh.indices).open_edges, 0) << frame;
  }

  int kept = 0;
  for (const DrawnPatch& patch : selection.patches) {
    const PatchMesh fresh = build_patch_mesh(body.ground, patch.mesh->cell);
    ASSERT_EQ(patch.mesh->vertices, fresh.vertices);
    const auto old =
        std::ranges::find(before.patches, fresh.cell, [](const DrawnPatch& drawn) { return drawn.mesh->cell; });
    const double width = body.ground.shape().cell_width(fresh.cell.level);
    if (old == before.patches.end() || patch.box.distance_to(body.place({10.15, 10}, 0).position) < width + 150)
      continue;
    EXPECT_EQ(patch.mesh, old->mesh);
    ++kept;
  }
  EXPECT_GT(kept, selection.patches.size() / 3);
}

TEST(Edits, ADragOfABrushHasNoCrackAndEndsWithTheMeshesAndTilesOfItsGround) {
  World world = world_from(planet);
  const Body& body = world.bodies[0];
  const Eye eye = eye_at(body, {10, 10}, 10, {0, -60});
  ManualExecutor executor;
  TerrainLod lod(body.ground, executor, coarse);
  Selection selection;
  while (!(selection = lod.update(eye, 1)).settled) executor.run();
  for (int frame = 0; frame < 60 || !selection.settled; ++frame) {
    ASSERT_LT(frame, 2000);
    if (frame < 60 && frame % 4 == 0)
      world.edit(0, Brush{{10 + frame * 2e-4, 10}, {.radius = 3, .surface = SurfaceType::snow}, -0.4});
    lod.follow(body.ground);
    selection = lod.update(eye, 0.1);
    executor.run(8);
    if (frame % 5 != 0) continue;
    const WeldedMesh mesh = weld(body.ground.shape(), selection);
    ASSERT_EQ(topology_of(mesh.positions.size(), mesh.indices).open_edges, 0) << frame;
  }
  for (const DrawnPatch& patch : selection.patches) {
    const PatchMesh fresh = build_patch_mesh(body.ground, patch.mesh->cell);
    ASSERT_EQ(patch.mesh->vertices, fresh.vertices);
    if (patch.tile->cell != fresh.cell) continue;
    const Shading shading = build_patch_tile(body.ground, fresh).shading;
    ASSERT_TRUE(patch.tile->shading.tilt == shading.tilt && patch.tile->shading.cover == shading.cover);
  }
}

TEST(Edits, AStillShowsThemAtOnceAndTheirUndoingToo) {
  World world = world_from(planet);
  const Body& body = world.bodies[0];
  const Eye eye = eye_at(body, {10, 10}, 60, {0, -90});
  ThreadPool pool(2);
  TerrainLod lod(body.ground, pool, coarse);
  const auto shown = [&](TerrainLod& source) { return weld(body.ground.shape(), source.settle(eye)).positions; };
  const std::vector<Position> natural = shown(lod);
  const std::uint64_t edit = world.flatten(0, {{{{10, 10}, -50}}, {20, 20}});
  lod.follow(body.ground);
  TerrainLod fresh(body.ground, pool, coarse);
  EXPECT_TRUE(shown(lod) == shown(fresh) && shown(lod) != natural);
  world.undo(edit);
  lod.follow(body.ground);
  EXPECT_TRUE(shown(lod) == natural);
}

TEST(Edits, ATowerOnSmoothGroundIsNotLostBetweenSamples) {
  const Body body = body_from(std::string(tower_in_the_sea));
  const auto top = [&](const Selection& selection) {
    double highest = 0.0;
    for (const Position& vertex : weld(body.ground.shape(), selection).positions)
      highest = std::max(highest, body.ground.shape().locate(vertex).height);
    return highest;
  };
  ThreadPool pool(2);
  for (const Eye& eye : {eye_at(body, {46.5, 8}, 2, {0, -60}), eye_at(body, {46.49, 8}, 20, {0, 0})}) {
    for (const bool for_picture : {false, true}) {
      EXPECT_NEAR(top(TerrainLod(body.ground, pool, {.for_picture = for_picture}).settle(eye)), 310, 0.1);
      Roam roam(body.ground, {.for_picture = for_picture, .triangles = 5000});
      roam.update(eye);
      EXPECT_NEAR(top(roam.selection()), 310, 0.1);
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
