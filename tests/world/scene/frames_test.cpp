#include "support/errors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

const char* const system_text = R"(format = 1
body = [
  { name = "sun", radius = 1e8, gravity = 9000 },
  { name = "far", radius = 6e6, parent = "sun", tilt = 30, day = -50000, orbit = { semi_major_axis = 7.5e12, eccentricity = 0.3, inclination = 9 } },
  { name = "moon", radius = 1e6, gravity = 1, parent = "far", orbit = { semi_major_axis = 4e8, eccentricity = 0.9, inclination = 40, ascending_node = 70, periapsis = 20 } },
  { name = "other", radius = 1e6, position = [1e13, 0, 0] },
])";

TEST(Frames, AnOrbitObeysKeplersLaws) {
  const World world = world_from(system_text);
  const Orbit& orbit = *world.bodies[2].frame.orbit;
  const double attraction = 9.81 * 6e6 * 6e6;
  EXPECT_NEAR(glm::length(orbit.at({}).offset), 4e7, 1e-3);
  EXPECT_NEAR(glm::length(orbit.at(orbit.period / 2).offset), 7.6e8, 1e-3);
  const glm::dvec3 momentum = glm::cross(orbit.at({}).offset, orbit.at({}).velocity);
  EXPECT_LT(glm::distance(glm::normalize(momentum), local_direction(180 - 70, 90 - 40)), 1e-12);
  for (int k = -50; k < 50; ++k) {
    const WorldTime time = orbit.period * k / 37 + orbit.period * 100000;
    const auto [offset, velocity] = orbit.at(time);
    EXPECT_NEAR(glm::dot(velocity, velocity), attraction * (2 / glm::length(offset) - 1 / 4e8), 1e-3);
    EXPECT_LT(glm::distance(glm::cross(offset, velocity), momentum), 1e-9 * glm::length(momentum));
    EXPECT_LT(
        glm::distance(orbit.at(time + world_time(0.5)).offset - orbit.at(time - world_time(0.5)).offset, velocity),
        1e-4);
  }
}

TEST(Frames, AConvertedVelocityIsTheRateOfTheConvertedPosition) {
  const World world = world_from(system_text);
  const Motion start{Position{} + glm::dvec3(1e6, 2e5, -3e5), rotation_by({1, 2, 3}), {30, -40, 50}, {0.01, 0, 0.02}};
  for (const Frame to : {Frame{2, false}, Frame{1, false}, Frame{1, true}, Frame::system(), Frame{3, false}}) {
    const auto seen = [&](double seconds) {
      Motion motion = start;
      motion.position = start.position + start.velocity * seconds;
      motion.rotation = rotation_by(start.spin * seconds) * start.rotation;
      return Ephemeris{world.bodies, world_time(1e6 + seconds)}.convert(motion, {2, true}, to);
    };
    EXPECT_LT(glm::distance(seen(0.5).position - seen(-0.5).position, seen(0).velocity), 0.02);
    EXPECT_LT(glm::distance(rotation_vector(seen(0.5).rotation * glm::conjugate(seen(-0.5).rotation)), seen(0).spin),
              1e-7);

    // A round trip loses no precision at 50 AU, because it converts through the common frame.
    const Motion back = Ephemeris{world.bodies, world_time(1e6)}.convert(seen(0), to, {2, true});
    EXPECT_LT(glm::length(back.position - start.position), 5e-5);
    EXPECT_LT(glm::distance(back.velocity, start.velocity), 1e-7);
  }
}

TEST(Frames, GravityIsAlongTheNormalNearTheGroundAndInverseSquareAbove) {
  const World world = world_from("format = 1\n[[body]]\nshape = 'wgs84'\nday = 30000\ngravity = 8");
  const Shape& shape = world.bodies[0].ground.shape();
  const double rate = 2 * pi / 30000;
  for (const double lat : {0.0, 20.0, 45.0, -90.0}) {
    const Site site = shape.site({lat, 33});
    const glm::dvec3 point = shape.point({site, 0});
    const glm::dvec3 pull = world.ephemeris().acceleration({}, point, {});
    EXPECT_LT(
        glm::distance(pull, shape.up(site) * (rate * rate * glm::length(glm::dvec2(point)) * sin_cos(lat).cos - 8)),
        1e-9);
    const glm::dvec3 high = shape.point({site, 1e5});
    const glm::dvec3 central = -high * 8.0 * std::pow(6378137, 2) / std::pow(glm::length(high), 3);
    EXPECT_LT(glm::distance(world.ephemeris().acceleration({}, high, {}),
                            central + glm::dvec3(high.x, high.y, 0) * rate * rate),
              1e-9);
    EXPECT_LT(glm::distance(world.ephemeris().acceleration({0, false}, high, {1, 2, 3}), central), 1e-9);
  }
}

TEST(Frames, Wgs84HasItsNormalGravityByDefault) {
  const World world = world_from("format = 1\n[[body]]\nshape = 'wgs84'");
  const Ephemeris ephemeris = world.ephemeris();
  const Shape& shape = world.bodies[0].ground.shape();
  for (const double lat : {0.0, 20.0, 45.0, -70.0, 90.0}) {
    const Site site = shape.site({lat, 33});
    const double sine2 = sin_cos(lat).sin * sin_cos(lat).sin;
    const double somigliana = 9.7803253359 * (1 + 0.00193185265241 * sine2) / std::sqrt(1 - 0.00669437999013 * sine2);
    EXPECT_LT(glm::distance(ephemeris.acceleration({}, shape.point({site, 0}), {}), -somigliana * shape.up(site)),
              1e-9);
    // This is the standard's series for the change with height, which is accurate to about 0.1 mGal here.
    const double height = 8000 / shape.radius();
    const double flattening = 1 / 298.257223563;
    const double aloft =
        1 - 2 * (1 + flattening + 0.00344978650684 - 2 * flattening * sine2) * height + 3 * height * height;
    EXPECT_NEAR(glm::length(ephemeris.acceleration({}, shape.point({site, 8000}), {})), somigliana * aloft, 1e-6);
  }
  // In orbit, both frames have the Earth's mass, and differ by the spin alone.
  const glm::dvec3 high(7e6, 0, 0);
  EXPECT_NEAR(ephemeris.acceleration({0, false}, high, {}).x, -3.986004418e14 / 49e12, 1e-12);
  EXPECT_NEAR(ephemeris.acceleration({}, high, {}).x, -3.986004418e14 / 49e12 + 7e6 * std::pow(2 * pi / 86400, 2),
              1e-10);
  const World still = world_from("format = 1\n[[body]]\nshape = 'wgs84'\nday = 0");
  EXPECT_NEAR(still.ephemeris().acceleration({}, {shape.radius(), 0, 0}, {}).x, -9.7803253359 - 0.033915706, 1e-8);
}

TEST(Frames, MistakesInOrbitsNameTheFix) {
  const auto error = [](const std::string& keys) {
    return error_of([&] {
      world_from("format = 1\n[[body]]\nname = 'a'\nradius = 1e6\ngravity = 0\n[[body]]\nradius = 1e3\n" + keys);
    });
  };
  EXPECT_THAT(error("orbit = { semi_major_axis = 1e7 }"), HasSubstr("line 8: an orbit is around a parent"));
  EXPECT_THAT(error("parent = 'a'\norbit = { semi_major_axis = 1e7 }"), HasSubstr("give it a 'period'"));
  EXPECT_THAT(error("parent = 'a'\norbit = { semi_major_axis = 1e7, eccentricity = 1 }"), HasSubstr("0 to 0.99"));
  EXPECT_THAT(error("parent = 'a'\nposition = [1, 2, 3]\norbit = {}"), HasSubstr("keep one or the other"));
}

}  // namespace
}  // namespace stillpoint::engine::test
