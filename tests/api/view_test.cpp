#include "stillpoint/view.h"

#include <set>
#include <utility>

#include <gtest/gtest.h>

#include "api/vectors.h"

namespace stillpoint {
namespace {

constexpr const char* planet = R"(format = 1
[[body]]
radius = 6371000
layer = [{ wavelength = 400, amplitude = 60, octaves = 3 }]
surface = [
  { type = "grass", color = "#008000" },
  { type = "snow", color = "#ffffff", mask = { of = "height", from = -0.5, to = 0.5 } }])";
constexpr Coordinates spot{35.26, 45};

Camera camera_over(const Ground& ground, double altitude) {
  return {ground.position(spot, altitude), ground.rotation(spot, {30, -50}), 60, 160, 90, ground.rotation(spot)};
}

Vec3 transformed(const PatchDraw& draw, const Float3& point, double w = 1) {
  const auto row = [&](int k) {
    return draw.transform[k] * point[0] + draw.transform[4 + k] * point[1] + draw.transform[8 + k] * point[2] +
           draw.transform[12 + k] * w;
  };
  return {row(0), row(1), row(2)};
}

TEST(View, GivesTheGroundInEachHostsAxesUnitsAndWinding) {
  const World world = World::from_memory(planet);
  const Ground ground = world.ground();
  const Camera camera = camera_over(ground, 20);
  for (int layout = 0; layout < 4; ++layout) {
    const ViewOptions options{.axes = {static_cast<HostAxes::Layout>(layout), 100}, .clockwise = layout % 2 == 1};
    View view(world, options);
    FloatingOrigin origin(options.axes);
    origin.center_on(camera.position, camera.scene);
    const ViewFrame& frame = view.settle(camera);
    EXPECT_LT(distance(frame.camera_rotation * Vec3{1, 2, 3}, origin.rotation_to_host(camera.rotation) * Vec3{1, 2, 3}),
              1e-12);
    for (const PatchDraw& draw : std::span(frame.draws).first(3)) {
      const MeshData mesh = view.mesh(draw.mesh);
      const TileData tile = view.tile(draw.tile.tile);
      const auto position = [&](int vertex) { return origin.from_host(transformed(draw, mesh.positions[vertex])); };
      for (int vertex = 0; vertex < patch_vertices * patch_vertices; vertex += 37) {
        const Location location = ground.locate(position(vertex));
        EXPECT_NEAR(location.height, ground.height(location.where), 1e-3);

        const auto texel_of = [&](float start, int index) {
          return static_cast<int>((start + draw.tile.scale * index) * patch_texels);
        };
        const int texel = 4 * (texel_of(draw.tile.v, vertex / patch_vertices) * patch_texels +
                               texel_of(draw.tile.u, vertex % patch_vertices));
        const Float3 normal{tile.normals[texel] / 32767.0F, tile.normals[texel + 1] / 32767.0F,
                            tile.normals[texel + 2] / 32767.0F};
        EXPECT_LT(distance(origin.vector_from_host(transformed(draw, normal, 0)), ground.normal(location.where, 0.5)),
                  0.015);
        if (std::abs(location.height) < 1) continue;
        EXPECT_EQ(tile.weights[0][texel + (location.height > 0 ? 3 : 1)], 255);
        EXPECT_EQ(tile.weights[1][texel + 1], 0);
      }
      // In the body's right-handed frame, a triangle that faces up is counterclockwise.
      const auto corners = view.indices(draw.stitch);
      const Vec3 facing =
          cross(position(corners[1]) - position(corners[0]), position(corners[2]) - position(corners[0]));
      EXPECT_EQ(dot(facing, camera.scene * Vec3{0, 0, 1}) < 0, options.clockwise);
    }
  }
}

TEST(View, AddsEachPatchBeforeItIsDrawnAndDropsWhatTheBudgetCannotKeep) {
  World world = World::from_memory(planet);
  std::vector<std::function<void()>> tasks;
  View view(world, {.memory_budget = 32 << 20,
                    .post_task = [&](std::function<void()> task) { tasks.push_back(std::move(task)); }});
  std::set<PatchId> held;
  std::set<PatchId> ever;
  Camera camera = camera_over(world.ground(), 50);
  const auto next_frame = [&] {
    const ViewFrame& frame = view.update(camera, 0.2);
    for (const auto* ids : {&frame.dropped_meshes, &frame.dropped_tiles}) {
      for (const PatchId id : *ids) EXPECT_EQ(held.erase(id), 1);
    }
    for (const auto* ids : {&frame.added_meshes, &frame.added_tiles}) {
      for (const PatchId id : *ids) EXPECT_TRUE(held.insert(id).second && ever.insert(id).second);
    }
    for (const PatchDraw& draw : frame.draws) {
      EXPECT_TRUE(held.contains(draw.mesh) && held.contains(draw.tile.tile) && held.contains(draw.coarser_tile.tile));
    }
    for (const auto& task : std::exchange(tasks, {})) task();
    return frame;
  };
  for (int frame = 0; frame < 150; ++frame) {
    camera.position = world.ground().position({spot.lat + frame * 0.002, spot.lon}, 50);
    next_frame();
  }
  EXPECT_LT(held.size(), ever.size() / 2);
  EXPECT_THROW(std::ignore = view.mesh(*ever.rbegin() + 1), NotFound);

  camera = camera_over(world.ground(), 50);
  for (int frame = 0; frame < 100; ++frame) next_frame();
  const std::set<PatchId> before = held;
  world.flatten({.path = {{spot, 30}}, .radius = 40});
  for (int frame = 0; frame < 3; ++frame) next_frame();
  EXPECT_FALSE(before.contains(next_frame().draws.front().mesh));
}

TEST(View, ItsSettingsChangeNoHeightRayOrCollider) {
  const auto answers = [](const std::optional<ViewOptions>& options) {
    World world = World::open("flat");
    const Motion landing = world.viewpoint("landing");
    std::optional<View> view;
    if (options) view.emplace(world, *options).settle({landing.position, landing.rotation, 60, 64, 36});
    const ObjectId crate = world.add({.motion = landing, .mobility = Mobility::dynamic, .mass = 9, .form = Form::box});
    world.advance(1.5);
    const Coordinates where = world.ground().locate(landing.position).where;
    return std::tuple(world.ground().height(where),
                      world.cast({landing.position, landing.rotation * Vec3{0, 1, -0.2}}).distance,
                      world.ground().collision_mesh(Square{where, 8}, 1).vertices, world.state(crate).motion.position);
  };
  const auto without = answers({});
  EXPECT_EQ(answers(ViewOptions{.pixel_error = 1000, .memory_budget = 16 << 20, .threads = 1}), without);
  EXPECT_EQ(answers(ViewOptions{.pixel_error = 1, .cull = false}), without);
}

}  // namespace
}  // namespace stillpoint
