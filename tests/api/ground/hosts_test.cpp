// What the ground library gives a host that has its own shaders and its own physics.

#include <map>
#include <numeric>
#include <random>
#include <set>

#include <gmock/gmock.h>
#include <stillpoint/colliders.h>
#include <stillpoint/view.h>

#include "api/vectors.h"
#include "support/errors.h"

namespace stillpoint {
namespace {

constexpr Coordinates woods{42.56601, -60.49091};

Vec3 widened(const Float3& vector) { return {vector[0], vector[1], vector[2]}; }

TEST(Hosts, GetTheWorldFilesAirCloudsWaterAndDay) {
  const Ground ground = Ground::from_memory(R"(format = 1
    [[body]]
    radius = 1e6
    day = 3600
    sea_level = 0
    sea_color = "#ff0000"
    atmosphere = { haze = 33, density = 0.5 }
    clouds = { cover = 0.6, base = 900 })");
  const Appearance appearance = ground.appearance();
  EXPECT_EQ(ground.body().day, 3600);
  EXPECT_EQ(appearance.air.value().haze, 33);
  EXPECT_EQ(appearance.air.value().density, 0.5);
  EXPECT_EQ(appearance.clouds.value().base, 900);
  EXPECT_EQ(appearance.sea.color, (Float3{1, 0, 0}));
  EXPECT_GT(appearance.fresh_water.extinction[2], appearance.sea.extinction[2]);
  EXPECT_FALSE(Ground::open("moon").appearance().air);

  const std::vector<std::uint8_t> gravel = detail_texture(DetailTexture::gravel);
  ASSERT_EQ(gravel.size(), 4U * detail_texels * detail_texels);
  EXPECT_NEAR(std::accumulate(gravel.begin(), gravel.end(), 0.0) / static_cast<double>(gravel.size()), 128, 1);
  EXPECT_GT(std::ranges::max(gravel), 200);
}

TEST(Hosts, EditAGroundIntoNewSnapshots) {
  const Ground plain = Ground::from_memory(
      "format = 1\n[[body]]\nsize = 1000\nlayer = [{ kind = 'flatten', at = [0, 0], radius = 5, height = 1 }]");
  const Ground second = plain.with({.path = {{{0, 0}, 7}}, .radius = 2});
  EXPECT_EQ(plain.height({0, 0}), 1);
  EXPECT_EQ(second.height({0, 0}), 7);
  EXPECT_EQ(second.edits(), (std::vector<EditId>{1, 2}));
  EXPECT_EQ(second.without(2).hash(), plain.hash());
  EXPECT_EQ(plain.without(1).with({.path = {{{9, 9}}}, .radius = 2}).edits(), std::vector<EditId>{2})
      << "an id was reused";
  EXPECT_THROW(std::ignore = second.without(3), NotFound);
  EXPECT_THROW(std::ignore = plain.with(Flatten{.radius = 2}), Error);
}

TEST(Hosts, ScatterBySizeIsThePartOfAllScatterThatIsThatLarge) {
  const Ground ground = Ground::open("earthlike");
  const std::vector<ScatterInstance> all = ground.scatter(woods, 300);
  for (const double least : {1.0, 15.0}) {
    std::vector<std::uint64_t> expected;
    for (const ScatterInstance& one : all) {
      if ((one.kind == ScatterKind::rock ? 2 * one.scale.x : one.scale.z) >= least) expected.push_back(one.id);
    }
    EXPECT_TRUE(!expected.empty() && expected.size() < all.size());
    EXPECT_TRUE(std::ranges::equal(ground.scatter(woods, 300, least), expected, {}, &ScatterInstance::id));
  }
}

TEST(Hosts, AViewsScatterStandsWhereTheGroundsDoesInEveryLayout) {
  const Ground ground = Ground::open("earthlike");
  const Motion eye = ground.motion(woods, 2, {40});
  const Camera camera{eye.position, eye.rotation, 90, 320, 180, ground.rotation(woods, {.heading = 25})};
  const std::vector<ScatterInstance> near_eye = ground.scatter(woods, 150);
  EXPECT_TRUE(View(ground, {.pixel_error = 50}).settle(camera).scatter.empty());
  const View plain(ground);
  for (int layout = 0; layout < 4; ++layout) {
    const HostAxes axes{static_cast<HostAxes::Layout>(layout), 100};
    View view(ground, {.axes = axes, .pixel_error = 8, .scatter_range = 1});
    FloatingOrigin origin(axes);
    origin.center_on(camera.position, camera.scene);
    int checked = 0;
    for (const ScatterDraw& draw : view.settle(camera).scatter) {
      const std::vector<float> own = plain.scatter_mesh(draw.kind, draw.variant, draw.level).at(0).positions;
      const std::vector<float> hosts = view.scatter_mesh(draw.kind, draw.variant, draw.level).at(0).positions;
      for (const ScatterPlacement& placed : draw.instances) {
        const Vec3 at = widened(placed.position);
        if (draw.kind == ScatterKind::rock || draw.kind == ScatterKind::bush || distance(at, {}) > 12000) continue;
        const ScatterInstance& truth = *std::ranges::min_element(
            near_eye, {}, [&](const auto& one) { return distance(origin.to_host(one.position), at); });
        // The same vertex of the model must come to the same place by both routes.
        const Vec3 expected =
            origin.to_host(truth.position + truth.rotation * Vec3{own[3] * truth.scale.x, own[4] * truth.scale.y,
                                                                  own[5] * truth.scale.z});
        const Vec3 scaled{hosts[3] * placed.scale[0], hosts[4] * placed.scale[1], hosts[5] * placed.scale[2]};
        const auto& [x, y, z, w] = placed.rotation;
        ASSERT_LT(distance(Quat{x, y, z, w} * scaled, minus(expected, at)), 0.1) << "layout " << layout;
        ++checked;
      }
    }
    EXPECT_GT(checked, 5);
  }
}

/// Keeps a pager's colliders, as a physics engine would.
struct PhysicsHost {
  ColliderPager pager;
  std::set<ColliderId> ids{};

  ColliderChanges move_to(const Position& position, double radius) {
    ColliderChanges changes = pager.update(std::array{ColliderRange{position, radius}});
    for (const ColliderId id : changes.dropped) EXPECT_EQ(ids.erase(id), 1U);
    for (const ColliderId id : changes.added) EXPECT_TRUE(ids.insert(id).second);
    return changes;
  }

  /// Returns the distance from a point to the nearest vertex.
  [[nodiscard]] double gap_to(const Position& point) const {
    double nearest = unlimited;
    for (const ColliderId id : ids) {
      const CollisionMesh& mesh = pager.collider(id).mesh;
      const Vec3 local =
          Quat{-mesh.rotation.x, -mesh.rotation.y, -mesh.rotation.z, mesh.rotation.w} * (point - mesh.origin);
      for (std::size_t k = 0; k < mesh.vertices.size(); k += 3)
        nearest = std::min(nearest, distance(local, {mesh.vertices[k], mesh.vertices[k + 1], mesh.vertices[k + 2]}));
    }
    return nearest;
  }
};

TEST(Colliders, CoverTheRangeOnTheExactGroundAcrossACubesCorner) {
  const Ground ground = Ground::open("moon");
  PhysicsHost host{ColliderPager(ground, {.min_scatter_size = unlimited})};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is repeatable.
  std::uniform_real_distribution<double> offset(-14, 14);
  std::size_t most = 0;
  for (int step = -20; step <= 20; ++step) {
    const Motion walker = ground.motion({35.26439 + 2e-4 * step, 45 + 1e-4 * step}, 1);
    for (const ColliderId id : host.move_to(walker.position, 20).added) {
      const CollisionMesh& mesh = host.pager.collider(id).mesh;
      const Location corner =
          ground.locate(mesh.origin + mesh.rotation * Vec3{mesh.vertices[0], mesh.vertices[1], mesh.vertices[2]});
      EXPECT_NEAR(corner.height, ground.height(corner.where), 1e-3);
      const auto vertex = [&](int k) {
        return Vec3{mesh.vertices[3 * mesh.indices[k]], mesh.vertices[3 * mesh.indices[k] + 1], 0};
      };
      EXPECT_GT(cross(minus(vertex(1), vertex(0)), minus(vertex(2), vertex(0))).z, 0);
    }
    const Coordinates nearby =
        ground.locate(walker.position + walker.rotation * Vec3{offset(random), offset(random), 0}).where;
    EXPECT_LT(host.gap_to(ground.position(nearby)), 0.8);
    most = std::max(most, host.ids.size());
  }
  EXPECT_LT(most, 40U);
  host.move_to(ground.position({0, 0}, 1e6), 20);
  EXPECT_TRUE(host.ids.empty());
}

TEST(Colliders, StayWhileAPointSwaysAndAreReplacedByAnEdit) {
  const Ground ground = Ground::open("earthlike");
  PhysicsHost host{ColliderPager(ground)};
  const Position center = ground.position(woods);
  for (const double sway : {0.0, 3.0, -3.0}) host.move_to(center + Vec3{sway, 0, 0}, 40);
  for (const double sway : {3.0, -3.0, 0.0}) EXPECT_TRUE(host.move_to(center + Vec3{sway, 0, 0}, 40).added.empty());

  std::map<std::uint64_t, int> solids;
  for (const ColliderId id : host.ids) {
    for (const ColliderSolid& solid : host.pager.collider(id).solids) ++solids[solid.id];
  }
  const std::vector<ScatterInstance> around = ground.scatter(woods, 40, 0.5);
  ASSERT_FALSE(around.empty());
  for (const ScatterInstance& one : around)
    EXPECT_EQ(solids[one.id], one.kind == ScatterKind::rock || one.kind == ScatterKind::bush ? 1 : 2);

  const Ground edited = ground.with({.path = {{woods, ground.height(woods) - 6}}, .radius = 3, .falloff = 1});
  EXPECT_GT(host.gap_to(edited.position(woods)), 3);
  host.pager.follow(edited);
  const ColliderChanges changes = host.move_to(center, 40);
  EXPECT_TRUE(!changes.added.empty() && changes.added.size() < host.ids.size());
  EXPECT_LT(host.gap_to(edited.position(woods)), 0.8);
  EXPECT_THROW(std::ignore = host.pager.collider(changes.dropped.at(0)), NotFound);
  EXPECT_THAT(engine::test::error_of([&] { host.move_to(center, 1e6); }),
              testing::HasSubstr("more than 16384 colliders"));
  EXPECT_TRUE(host.move_to(center, 40).added.empty());
}

}  // namespace
}  // namespace stillpoint
