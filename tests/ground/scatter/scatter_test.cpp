#include <set>

#include <gtest/gtest.h>

#include "ground/scatter/scatter_search.h"
#include "ground/scatter/slot_track.h"
#include "support/errors.h"
#include "support/worlds.h"
#include "world/query/casts.h"
#include "world/query/scatter_cells.h"

namespace stillpoint::engine::test {
namespace {

constexpr const char* wood = R"(
layer = [{ wavelength = 90, amplitude = 12, octaves = 6 }]
surface = [{ color = '#507030', type = 'forest' }]
scatter = [{ kind = "conifer", spacing = 12 }, { kind = "rock", on = "forest", spacing = 5, size = [0.4, 3] }]
)";

World wood_on(const std::string& shape) { return world_from("format = 1\n[[body]]\n" + shape + wood); }

std::set<std::pair<int, Cell>> keys_of(const std::vector<ScatterInstance>& instances) {
  std::set<std::pair<int, Cell>> keys;
  for (const ScatterInstance& instance : instances) keys.emplace(instance.rule, instance.slot);
  return keys;
}

TEST(ScatterRule, ItIsAsDenseAsItsSpacingSaysAndStandsOnTheExactGround) {
  const Ground ground = body_from(
                            "size = 5000\nlayer = [{}]\nsurface = [{ color = '#507030', type = 'soil' }]\n"
                            "scatter = [{ kind = 'rock', spacing = 5, clumping = 0, max_slope = 90 }]")
                            .ground;
  const std::vector<ScatterInstance> instances = scatter_around(ground, ground.shape().site({100, 200}), 200);
  EXPECT_NEAR(instances.size(), pi * 200 * 200 / 25, 250);
  for (const ScatterInstance& instance : instances) ASSERT_EQ(instance.height, ground.height(instance.site));
  EXPECT_THAT(error_of([&] { return scatter_around(ground, {}, 7000); }), HasSubstr("past the limit"));
}

TEST(ScatterRule, ASearchFindsWhatTheCellsHoldAcrossACubesCorner) {
  const Ground ground = wood_on("radius = 400").bodies[0].ground;
  const Site corner = ground.shape().site({35.26, 45});
  std::vector<ScatterInstance> nearby;
  for (int face = 0; face < 12; ++face) {
    for (const ScatterInstance& instance : scatter_in(ground, std::array{face / 6}, Cell{face % 6})) {
      if (glm::distance(instance.site.at, corner.at) <= 90) nearby.push_back(instance);
    }
  }
  EXPECT_GT(nearby.size(), 300);
  EXPECT_EQ(keys_of(scatter_around(ground, corner, 90)), keys_of(nearby));
}

TEST(ScatterRule, ItKeepsToItsSurfacesItsSlopesItsMaskAndTheLand) {
  const Ground ground = body_from(R"(size = 3000
sea_level = -10
layer = [{ wavelength = 200, amplitude = 90, octaves = 3 }]
surface = [{ color = '#507030', type = 'grass' }, { color = '#507030', type = 'snow', mask = { of = "distance", from = 300, to = 301 } }]
scatter = [{ kind = "bush", spacing = 4, max_slope = 20, mask = { of = "height", from = 21, to = 20 } }])")
                            .ground;
  const std::vector<ScatterInstance> instances = scatter_around(ground, {}, 400);
  EXPECT_GT(instances.size(), 500);
  for (const ScatterInstance& instance : instances) {
    ASSERT_LT(glm::length(instance.site.at), 301);
    ASSERT_LT(ground.surface(instance.site).slope, 0.364);
    ASSERT_THAT(instance.height, AllOf(testing::Gt(-10), testing::Lt(21)));
  }
}

TEST(ScatterRule, APadClearsItAndAnUndoBringsTheSameBack) {
  World world = wood_on("radius = 6371000");
  const Site center = world.bodies[0].ground.shape().site({10, 20});
  const auto around = [&](double radius) { return scatter_around(world.bodies[0].ground, center, radius); };
  const std::vector<ScatterInstance> before = around(60);
  ASSERT_GT(around(30).size(), 20);
  const std::uint64_t pad = world.flatten(0, {.path = {{{10, 20}}}, .grading = {.radius = 30, .falloff = 10}});
  EXPECT_TRUE(around(30).empty());
  EXPECT_GT(around(60).size(), before.size() / 2);
  for (const ScatterInstance& instance : around(60))
    ASSERT_EQ(instance.height, world.bodies[0].ground.height(instance.site));
  world.undo(pad);
  EXPECT_EQ(keys_of(around(60)), keys_of(before));
}

TEST(ScatterRule, AddingARuleLeavesTheExistingInstances) {
  const auto last_rule = [](const std::string& first) {
    const Ground ground = body_from("size = 200\nsurface = [{ color = '#507030', type = 'grass' }]\nscatter = [" +
                                    first + "{ kind = 'bush' }]")
                              .ground;
    std::vector<glm::dvec3> places;
    for (const ScatterInstance& instance : scatter_in(ground, std::array{static_cast<int>(!first.empty())}, {}))
      places.push_back(instance.site.at);
    return places;
  };
  EXPECT_FALSE(last_rule("").empty());
  EXPECT_EQ(last_rule(""), last_rule("{ kind = 'conifer' }, "));
}

TEST(ScatterRule, RaysAndSpheresMeetTheNearestAsBruteForceDoes) {
  Random random(1);
  for (const char* size : {"size = 5000", "radius = 6371000", "radius = 900"}) {
    const World world = wood_on(size);
    const Body& body = world.bodies[0];
    const Shape& shape = body.ground.shape();
    const Coordinates where{35.2644, 45};
    const std::vector<ScatterInstance> all = scatter_around(body.ground, shape.site(where), 420);
    int hits = 0;
    for (int round = 0; round < 60; ++round) {
      const Eye eye = eye_at(body, where, random.between(6, 60), {random.between(0, 360), random.between(-25, 0)});
      Cast cast{.origin = eye.position,
                .direction = -eye.body_from_eye[2],
                .range = 380,
                .radius = round % 6 == 0 ? 0.4 : 0.0,
                .tolerance = round % 6 == 0 ? 0.1 : 0.0,
                .scatter = false};
      CastHit bare;
      cast_at_ground(world.ephemeris(), {&cast, 1}, {&bare, 1});
      double nearest = bare.distance;
      for (const ScatterInstance& instance : all) {
        const Probe probe{{cast.origin - Position{}, cast.direction, cast.range}, cast.radius};
        if (const auto touch = cast.radius > 0 ? sweep_instance(shape, instance, probe) : std::nullopt)
          nearest = std::min(nearest, touch->distance);
        const PlacedInstance placed(shape, instance);
        ModelBvh::Query query{placed.model_from_body * glm::vec3(probe.ray.origin - placed.position),
                              placed.model_from_body * glm::vec3(cast.direction), 380};
        if (cast.radius == 0 && placed.bvh->cast(query)) nearest = std::min<double>(nearest, query.range);
      }
      cast.scatter = true;
      // Many copies of a ray make its cells worth caching, so the last takes another path than the first.
      const std::vector<Cast> copies(cast.radius > 0 ? 1 : 40, cast);
      std::vector<CastHit> found(copies.size());
      for (int repeat = 0; repeat < 3; ++repeat) {
        found.assign(copies.size(), {});
        cast_at_ground(world.ephemeris(), copies, found);
        ASSERT_EQ(found.front().distance, found.back().distance);
      }
      const CastHit& hit = found.back();
      ASSERT_NEAR(std::min(hit.distance, 1e3), std::min(nearest, 1e3), 1e-3) << size << " " << round;
      ASSERT_EQ(hit.what == CastHit::What::scatter, nearest < bare.distance);
      hits += nearest < bare.distance ? 1 : 0;
    }
    EXPECT_GT(hits, 15) << size;
  }
}

TEST(ScatterRule, NoSolidExtendsPastItsRulesSolidRadius) {
  const Ground ground =
      body_from(
          "size = 600\nscatter = [{ kind = 'rock' }, { kind = 'conifer' }, { kind = 'broadleaf' }, { kind = 'bush' }]")
          .ground;
  for (int rule = 0; rule < 4; ++rule) {
    const ScatterGenerator generator(ground, rule);
    double most = 0.0;
    for (int k = 0, side = 1 << generator.slot_level(); k < side * side; ++k) {
      const auto candidate = generator.candidate({0, generator.slot_level(), k % side, k / side});
      const auto instance = candidate ? generator.instantiate(*candidate) : std::nullopt;
      if (!instance) continue;
      for (const ScatterSolid& part : instance->solids()) {
        for (int corner = 0; corner < 8; ++corner) {
          const glm::dvec3 signs = glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0;
          const glm::dvec3 at = instance->rotation(ground.shape()) * (part.solid.half_size * signs + part.center);
          most = std::max(most, (std::hypot(at.x, at.y) + part.solid.radius) / generator.solid_radius(instance->rank));
        }
      }
    }
    EXPECT_THAT(most, AllOf(testing::Gt(0.9), testing::Le(1.0))) << rule;
  }
}

TEST(ScatterRule, ASlotTrackVisitsEverySlotNearItsPath) {
  Random random(2);
  for (int round = 0; round < 20000; ++round) {
    const Shape shape = Shape::sphere(std::array{100.0, 900.0, 3000.0, 6371000.0}.at(round % 4));
    const auto aside = [&](const Site& site, double meters) {
      const double angle = random.between(0, 2 * pi);
      return shape.moved(site, axes_around(shape.up(site)) * glm::dvec3(std::cos(angle), std::sin(angle), 0) * meters);
    };
    // Half of the coordinates are on a face's edge, where cells are most skewed.
    const auto coordinate = [&] { return std::clamp(random.between(-2, 2), -1.0, 1.0); };
    const Site from = aside(shape.site(round % 6, {coordinate(), coordinate()}), random.between(0, 30));
    const Site to = aside(from, random.between(0, std::min(150.0, 0.04 * shape.radius())));
    const double meters = random.between(0.01, 30);
    const Site nearby =
        aside({glm::normalize(glm::mix(from.at, to.at, random.between(0, 1))) * shape.radius()}, meters);
    const Cell fine = shape.cell(nearby, Cell::max_level);
    const int level = std::ilogb(shape.radius() / 3);
    const Cell slot = shape.cell(nearby, level);
    const glm::dvec2 within =
        (glm::dvec2(fine.i, fine.j) + 0.5) * std::ldexp(1.0, level - fine.level) - glm::dvec2(slot.i, slot.j);

    const SlotTrack track(shape, from, to, meters);
    int found = 0;
    track.for_each_slot_near(level, meters, [&](const Cell& cell, const SlotLine& line) {
      found += cell == slot && line.passes_within(cell, within, meters + 0.01) ? 1 : 0;
    });
    ASSERT_EQ(found, 1) << round;
  }
}

TEST(ScatterRule, ARayFromOrbitMeetsATreesCrown) {
  const World world = wood_on("radius = 6371000");
  const Ground& ground = world.bodies[0].ground;
  const ScatterInstance tree = scatter_around(ground, ground.shape().site({1, 2}), 60).front();
  const glm::dvec3 top = ground.shape().point({tree.site, tree.height + 0.6 * tree.scale.z});
  const glm::dvec3 back = axes_around(ground.shape().up(tree.site)) * glm::dvec3(0.6, 0, 0.8);
  const Cast cast{.origin = Position{} + (top + back * 5e5), .direction = -back};
  CastHit hit;
  cast_at_ground(world.ephemeris(), {&cast, 1}, {&hit, 1});
  EXPECT_EQ(name_of(hit, world.ephemeris(), world.objects), "conifer");
  EXPECT_NEAR(hit.distance, 5e5 - 10, 10);
}

TEST(ScatterRule, AMistakeInARuleSaysHowToFixIt) {
  const auto error = [](const std::string& rules) {
    return error_of([&] { body_from("size = 500\nscatter = [" + rules + "]"); });
  };
  EXPECT_THAT(error("{ kind = 'tree' }"), HasSubstr("conifer"));
  EXPECT_THAT(error("{ kind = 'conifer', spacing = 1 }"), HasSubstr("a 'spacing' of at least 2.75"));
  EXPECT_THAT(error("{ kind = 'rock', mask = { of = 'ore' } }"), HasSubstr("no earlier layer is named 'ore'"));
  EXPECT_THAT(error("{ kind = 'rock' }, { kind = 'rock' }"), HasSubstr("a 'name' or a 'seed'"));
}

}  // namespace
}  // namespace stillpoint::engine::test
