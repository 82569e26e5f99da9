#include "world/query/casts.h"

#include "support/errors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

using What = CastHit::What;

CastHit run(const World& world, const Cast& cast) {
  CastHit hit;
  cast_at_objects(world.ephemeris(), world.objects, {&cast, 1}, {&hit, 1});
  cast_at_ground(world.ephemeris(), {&cast, 1}, {&hit, 1});
  return hit;
}

Position at(double x, double y, double z) { return Position{} + glm::dvec3(x, y, z); }

const char* const yard = R"(format = 1
[[body]]
size = 1000
sea_level = -2
layer = [{ kind = "flatten", at = [0, 100], radius = 10, height = -9 }, { kind = "flatten", at = [0, -100], radius = 10, height = 9 }]
water = [{ at = [0, 100], radius = 90, level = -2 }]
[[object]]
radius = 2
at = [10, 0, 5]
[[object]]
size = [2, 2, 2]
heading = 45
at = [20, 0, 5]
[[object]]
motion = "walker"
at = [30, 0, 4])";

TEST(Casts, SayWhatTheyHitFirst) {
  const World world = world_from(yard);
  Cast cast{.origin = at(0, 0, 5), .direction = {1, 0, 0}};
  for (const auto& [serial, east] : {std::pair(1, 8.0), std::pair(2, 20 - std::sqrt(2.0)), std::pair(3, 29.7)}) {
    const CastHit hit = run(world, cast);
    EXPECT_EQ(hit.what, What::object);
    EXPECT_EQ(hit.object.serial, serial);
    EXPECT_NEAR(hit.where.lat, east, 1e-4);
    EXPECT_NEAR(hit.height, 5, 1e-4);
    // A cast that starts inside an object goes on to the next one.
    cast.origin = at(10 * serial, 0, 5);
  }
  EXPECT_EQ(run(world, cast).what, What::nothing);

  Cast down{.origin = at(10, 0, 50), .radius = 1};
  EXPECT_NEAR(run(world, down).distance, 42, 1e-6);
  down.ignore = run(world, down).object;
  EXPECT_EQ(run(world, down).what, What::ground);
  EXPECT_NEAR(run(world, down).distance, 49, 1e-6);
  EXPECT_NEAR(run(world, {.origin = at(0, 100, 50)}).distance, 59, 1e-6);
  EXPECT_EQ(run(world, {.origin = at(0, 100, 50), .sea = true}).what, What::sea);
  EXPECT_EQ(run(world, {.origin = at(0, 0, 50), .sea = true}).what, What::ground);
}

TEST(Casts, FindTheNearestOfManyObjectsAsBruteForceDoes) {
  World world = world_from("format = 1\n[[body]]\nsize = 100");
  Random random(2);
  const auto vector = [&](double size) {
    return glm::dvec3(random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)) * size;
  };
  for (int k = 0; k < 300; ++k) {
    world.objects.add({.motion = {at(0, 0, 500) + vector(20), rotation_by(vector(3))},
                       .shape = {.form = static_cast<Form>(k % 3), .size = glm::abs(vector(4))}});
  }
  for (int k = 0; k < 60; ++k) {
    const Cast cast{.origin = at(0, 0, 540) + vector(9),
                    .direction = glm::normalize(vector(0.4) + glm::dvec3(0, 0, -1)),
                    .range = 80,
                    .radius = k % 2 * 0.3};
    double distance = 0;
    double gap = 1;
    while (gap > 1e-6 && distance < 80) {
      gap = HUGE_VAL;
      for (const auto& [id, object] : world.objects.all()) {
        gap = std::min(
            gap, object.signed_distance((cast.origin - object.motion.position) + cast.direction * distance).distance -
                     cast.radius);
      }
      distance += gap;
    }
    EXPECT_NEAR(std::min(run(world, cast).distance, 80.0), std::min(distance, 80.0), 1e-3);
  }
}

TEST(Casts, ALineOfSightMayEndOnTheGroundOrInAnObject) {
  const World world = world_from(yard);
  const auto sees = [&](const Position& from, const Position& to) {
    return run(world, sight_line({}, from, to)).what == What::nothing;
  };
  EXPECT_TRUE(sees(at(0, 0, 2), at(-300, 0, 0)));
  EXPECT_TRUE(sees(at(10, 0, 5), at(20, 0, 5)));
  EXPECT_TRUE(sees(at(1, 1, 1), at(1, 1, 1)));
  EXPECT_FALSE(sees(at(10, 0, 5), at(30, 0, 5)));
  EXPECT_FALSE(sees(at(0, 0, 2), at(0, -300, 2)));
}

TEST(Casts, ReachOtherBodiesButNotOnesThatOverlapTheirOwn) {
  World world = world_from(
      "format = 1\nbody = [{ name = 'a', radius = 1e6, day = 400 }, { radius = 2e6 }, "
      "{ radius = 1e5, parent = 'a', day = 0, orbit = { semi_major_axis = 1e8, period = 200 } }]");
  world.time = world_time(100);
  const CastHit hit = run(world, {.origin = at(0, 1.5e6, 0), .direction = {0, 1, 0}});
  EXPECT_EQ(hit.body, 2);
  EXPECT_NEAR(hit.distance, 1e8 - 1e5 - 1.5e6, 1e-3);
  EXPECT_NEAR(hit.where.lon, 0, 1e-6);
  EXPECT_LT(glm::distance(hit.normal, {0, -1, 0}), 1e-5);
}

TEST(Casts, IgnoreWhatIsFartherThanPositionsReach) {
  const World world = world_from(
      "format = 1\nbody = [{ radius = 1e6, position = [1e14, 0, 0] }, { name = 'b', radius = 1e6, position = [-1e14, "
      "0, 0] }]\n"
      "object = [{ body = 'b' }]");
  EXPECT_NEAR(run(world, {.origin = at(0, 0, 2e6)}).distance, 1e6, 1e-6);
  EXPECT_TRUE(world.objects.nearest(world.ephemeris(), {}, {}, HUGE_VAL, 1).empty());
  EXPECT_EQ(run(world_from(yard), {.origin = at(0, 0, 50), .direction = {1, 0, -1e-17}, .sea = true}).what,
            What::nothing);
}

TEST(Casts, InvalidCastsAreRejected) {
  for (Cast cast : {Cast{.direction = {}}, Cast{.direction = {NAN, 0, 1}}, Cast{.range = -1}, Cast{.range = NAN},
                    Cast{.radius = -1}, Cast{.frame = {1}}}) {
    EXPECT_THROW(check_cast(cast, 1), Error);
  }
  Cast tiny{.direction = {0, 3e-300, 4e-300}};
  check_cast(tiny, 1);
  EXPECT_NEAR(tiny.direction.z, 0.8, 1e-15);
}

}  // namespace
}  // namespace stillpoint::engine::test
