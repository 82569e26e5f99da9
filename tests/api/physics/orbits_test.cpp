#include "api/physics/lab.h"

namespace stillpoint::test {
namespace {

constexpr double earth_radius = 6371000;
constexpr double attraction = g * earth_radius * earth_radius;
const std::string earth_and_moon = "name = 'earth'\n" + earth +
                                   "[[body]]\nname = 'moon'\nradius = 1737000\ngravity = 1.62\nparent = 'earth'\norbit "
                                   "= { semi_major_axis = 384400000 }\n";

void advance_long(World& world, double seconds) {
  for (int day = 0; day * 86400.0 < seconds; ++day) world.advance(std::min(seconds - day * 86400.0, 86400.0));
}

Motion inertial(const Lab& lab, ObjectId id, int body = 0) { return lab.world.convert(lab.motion(id), {body, false}); }

TEST(Orbits, ElementsMakeAMotionThatGivesThemBack) {
  const Lab lab(earth + "tilt = 23\n");
  for (const Orbit& given : {Orbit{0, 9e6, 0.2, 51, 100, 200, 300}, Orbit{0, -2e7, 1.5, 120, 10, 20, 40}}) {
    const Orbit found = lab.world.orbit(lab.world.orbit_motion(given));
    EXPECT_NEAR(found.semi_major_axis, given.semi_major_axis, 0.01);
    EXPECT_NEAR(found.eccentricity, given.eccentricity, 1e-9);
    EXPECT_THAT((Vec3{found.inclination, found.ascending_node, found.periapsis}),
                IsNear(Vec3{given.inclination, given.ascending_node, given.periapsis}, 1e-6));
    EXPECT_NEAR(found.true_anomaly, given.true_anomaly, 1e-6);
    EXPECT_NEAR(found.periapsis_altitude, given.semi_major_axis * (1 - given.eccentricity) - earth_radius, 0.01);
    EXPECT_EQ(std::isfinite(found.period), given.eccentricity < 1);
    EXPECT_EQ(found.time_to_periapsis > 0, given.eccentricity < 1);
  }
  // An orbit with no inclination stays over the equator of a tilted planet.
  const Motion equatorial = lab.world.convert(lab.world.orbit_motion({.semi_major_axis = 7e6, .true_anomaly = 77}), {});
  EXPECT_NEAR((equatorial.position - Position{}).z, 0, 1e-3);
  EXPECT_THAT(refusal_of([&] { return lab.world.orbit_motion({0, 7e6, 1.2}); }), HasSubstr("negative"));
  EXPECT_THAT(refusal_of([] { return Lab(plane).world.orbit({}); }), HasSubstr("no orbit"));
}

TEST(Orbits, AnOrbitClosesAfterAThousandTurnsOnRails) {
  Lab lab(earth + "tilt = 23\n");
  const ObjectId id = lab.world.add(
      {.motion = lab.world.orbit_motion({0, 7.5e6, 0.1, 51, 10, 20, 30}), .mass = 1000, .size = {1, 2, 3}});
  const Motion start = inertial(lab, id);
  const double period = 2 * pi * std::sqrt(std::pow(7.5e6, 3) / attraction);
  advance_long(lab.world, 1000 * period);
  EXPECT_TRUE(lab.world.state(id).on_rails);
  const Motion end = inertial(lab, id);
  EXPECT_LT(length((end.position - start.position) + end.velocity * (1000 * period - lab.world.time())), 1.0);
  EXPECT_NEAR(lab.world.orbit(end).semi_major_axis, 7.5e6, 0.001);
}

TEST(Orbits, RailsAgreeWithStepsAndEndAtTheAirAndAtAThrust) {
  Lab lab(earth);
  Motion motion = lab.world.orbit_motion({0, 6.8e6, 0.06, 30, 0, 0, 180});
  motion.angular_velocity = {3, 4, 5};
  const Object can{.motion = motion, .mass = 500, .form = Form::cylinder, .radius = 1, .height = 4};
  const ObjectId id = lab.world.add(can);
  Lab stepped(earth);
  const ObjectId twin = stepped.world.add(can);
  lab.world.advance(1500);
  stepped.world.advance(1500, [&](double) { stepped.world.apply_impulse(twin, {}); });
  EXPECT_TRUE(lab.world.state(id).on_rails && !stepped.world.state(twin).on_rails);
  EXPECT_LT(length(lab.motion(id).position - stepped.motion(twin).position), 0.01);
  EXPECT_THAT(lab.up(id), IsNear(stepped.up(twin), 0.001));

  lab.world.set_thrust(id, {{1e-6, 0, 0}});
  EXPECT_FALSE(lab.world.state(id).on_rails);
  lab.world.set_thrust(id, {});
  lab.world.advance(1800);
  EXPECT_LT(length(lab.point(id)) - earth_radius, 30000);
  EXPECT_LT(length(lab.velocity(id)), 500);
}

TEST(Orbits, CraftOnRailsCollideWithEachOtherAndWithWhatStandsInTheirWay) {
  for (const Mobility mobility : {Mobility::dynamic, Mobility::fixed, Mobility::flyer}) {
    Lab lab(earth + "day = 0\n");
    const ObjectId id =
        lab.world.add({.motion = lab.world.orbit_motion({0, 7e6, 0, 0, 0, 0, 0}), .mass = 100, .radius = 2});
    Motion other = lab.world.orbit_motion({0, 7e6, 0, 180, 0, 0, mobility == Mobility::dynamic ? 100.0 : 200.0});
    if (mobility != Mobility::dynamic) other = {other.frame, other.position};
    const ObjectId met = lab.world.add(
        {.motion = other, .mobility = mobility, .mass = mobility == Mobility::fixed ? 0.0 : 100.0, .radius = 2});
    const std::vector<ContactEvent> events = lab.world.advance(2700);
    ASSERT_FALSE(events.empty());
    EXPECT_EQ(std::pair(events[0].first, events[0].second), std::pair(id, met));
    EXPECT_NEAR(events[0].time,
                (mobility == Mobility::dynamic ? 130 : 160) * pi / 180 * std::sqrt(std::pow(7e6, 3) / attraction),
                0.05);
  }
}

TEST(Orbits, APredictedPathIsTheOneFlownFromAPlanetOntoItsMoon) {
  Lab lab(earth_and_moon);
  const Motion start = lab.world.orbit_motion({0, 1.96e8, 1 - 6.8e6 / 1.96e8, 0, 0, 244.5, 0});
  const std::vector<PathPoint> path = lab.world.predict(start, 6 * 86400, 145);
  ASSERT_LT(path.size(), 145);
  EXPECT_EQ(path.back().motion.frame, (Frame{1, false}));
  EXPECT_NEAR(length(path.back().motion.position - Position{}), 1737000, 1);
  const ObjectId id = lab.world.add({.motion = start, .mass = 1000});
  for (const PathPoint& point : std::span(path).first(path.size() - 1)) {
    lab.world.advance(point.time - lab.world.time());
    ASSERT_LT(length(lab.world.convert(lab.motion(id), point.motion.frame).position - point.motion.position), 50)
        << point.time;
  }
  EXPECT_NEAR(lab.world.advance(path.back().time + 1 - lab.world.time()).at(0).time, path.back().time, 0.1);
}

TEST(Orbits, ARocketGainsTheSpeedOfTheRocketEquation) {
  Lab lab(plane + "gravity = 0");
  const ObjectId id = lab.world.add({.motion = at({0, 0, 100}),
                                     .mass = 1000,
                                     .size = {1, 1, 4},
                                     .engines = {{.direction = {0, 0, 1}, .force = 41000, .exhaust_speed = 3000}},
                                     .fuel = 800});
  lab.world.set_control(id, {.throttle = 1});
  lab.world.advance(30);
  EXPECT_NEAR(lab.world.state(id).fuel, 800 - 410, 1e-6);
  lab.world.advance(40);
  EXPECT_NEAR(lab.world.state(id).mass, 200, 1e-6);
  EXPECT_NEAR(lab.velocity(id).z, 3000 * std::log(5), 1e-6);
}

TEST(Orbits, AStageTakesItsOwnMassAndFuelWithIt) {
  for (const double burned : {3000.0, 8000.0, 8200.0}) {
    Lab lab(earth);
    const ObjectId id =
        lab.world.add({.motion = lab.world.orbit_motion({.semi_major_axis = 2e7}),
                       .parts = {{.position = {0, 2, 0}, .mass = 1000, .fuel = 700}, {.mass = 9000, .fuel = 8000}},
                       .engines = {{.force = 3e5, .exhaust_speed = 3000}}});
    lab.world.set_control(id, {.throttle = 1});
    lab.world.advance(burned / 100);
    const Object booster = lab.world.remove_part(id, 1);
    const double from_booster = std::min(burned, 8000.0);
    EXPECT_NEAR(booster.mass, 9000 - from_booster, 1e-3);
    EXPECT_NEAR(booster.fuel, 8000 - from_booster, 1e-3);
    EXPECT_NEAR(lab.world.state(id).mass, 1000 - (burned - from_booster), 1e-3);
    EXPECT_NEAR(lab.world.state(id).fuel, 700 - (burned - from_booster), 1e-3);
  }
  Lab lab(earth);
  EXPECT_THAT(refusal_of([&] { std::ignore = lab.world.orbit_motion({.semi_major_axis = 4e5}); }), HasSubstr("inside"));
  // Fuel that is in no tank is spread like the mass.
  const ObjectId id =
      lab.world.add({.motion = at({2e7, 0, 0}), .parts = {{.mass = 1000}, {.mass = 9000}}, .fuel = 8000});
  EXPECT_NEAR(lab.world.remove_part(id, 1).fuel, 7200, 1e-6);
}

/// A ship in orbit with a cabin 6 m long, which is open at the back, and a walker in it.
struct Ship : Lab {
  explicit Ship(const std::string& keys, const std::string& planet = earth)
      : Lab(planet + R"([[object]]
name = "ship"
orbit = { altitude = 400000, inclination = 40 }
pitch = 50
mass = 20000
interior = true
part = [{ position = [0, 0, -0.1], size = [4, 6, 0.2] }, { position = [0, 0, 3.1], size = [4, 6, 0.2] },
        { position = [-2.1, 0, 1.5], size = [0.2, 6, 3] }, { position = [2.1, 0, 1.5], size = [0.2, 6, 3] },
        { position = [0, 3.1, 1.5], size = [4, 0.2, 3] }]
)" + keys + "\n[[object]]\nname = 'crew'\nparent = 'ship'\nmotion = 'walker'\njetpack = 2\n"),
        ship((*this)["ship"]),
        crew((*this)["crew"]) {}

  [[nodiscard]] Vec3 aboard(ObjectId id) const { return point_on(ship, id); }

  ObjectId ship;
  ObjectId crew;
};

TEST(Aboard, AWalkerWalksInAShipThatCoastsTumblesOrThrusts) {
  for (const Thrust& thrust :
       {Thrust{}, Thrust{{0, 1e6, 0}, {}, true}, Thrust{{0, 0, 2e5}, {3000, 1000, 2000}, true}}) {
    Ship lab("");
    lab.world.set_thrust(lab.ship, thrust);
    lab.world.advance(5);
    EXPECT_THAT(lab.aboard(lab.crew), IsNear(Vec3{}, 0.03));
    lab.world.set_control(lab.crew, {{0.5, 1, 0}});
    lab.world.advance(2);
    EXPECT_THAT(lab.aboard(lab.crew), IsNear(Vec3{1, 2, 0}, 0.05));
    lab.run(4, [&] { ASSERT_EQ(lab.world.state(lab.crew).footing, Footing::standing); });
    EXPECT_THAT(lab.aboard(lab.crew), IsNear(Vec3{1.7, 2.7, 0}, 0.01));
    EXPECT_THAT(lab.up(lab.crew), IsNear(lab.up(lab.ship), 0.02));
  }
}

TEST(Aboard, ArtificialGravityHoldsCargoAndJumpersWithoutMovingTheShip) {
  Ship lab("gravity = 5");
  const ObjectId crate = lab.world.add(
      {.motion = lab.world.motion_on(lab.ship, at({1, 1, 2})), .mass = 5000, .size = {1, 1, 1}, .parent = lab.ship});
  lab.world.advance(1);
  lab.world.set_control(lab.crew, {.jump = 3});
  double highest = 0;
  lab.run(3, [&] { highest = std::max(highest, lab.aboard(lab.crew).z); });
  EXPECT_NEAR(highest, 0.9, 0.02);
  Ship empty("");
  empty.world.advance(4);
  EXPECT_LT(length(lab.motion(lab.ship).position - empty.motion(empty.ship).position), 1e-3);
  advance_long(lab.world, 1e6);
  EXPECT_TRUE(lab.world.state(lab.crew).on_rails);
  EXPECT_THAT(lab.aboard(crate), IsNear(Vec3{1, 1, 0.5}, 0.01));
  EXPECT_THAT(lab.aboard(lab.crew), IsNear(Vec3{}, 0.01));
}

TEST(Aboard, AWalkerStepsOutFloatsBesideTheShipAndFliesBackIn) {
  Ship lab("");
  lab.world.set_control(lab.crew, {{0, -1, 0}});
  lab.world.advance(6);
  EXPECT_FALSE(lab.world.state(lab.crew).parent);
  EXPECT_EQ(lab.world.state(lab.crew).footing, Footing::none);
  const Vec3 outside = lab.aboard(lab.crew);
  EXPECT_NEAR(outside.y, -6, 0.4);
  // The jetpack flies it to a point above the floor, and then down.
  const auto fly_to = [&](const Vec3& target, double seconds) {
    lab.run(seconds, [&] {
      const Vec3 error =
          (target - lab.aboard(lab.crew)) * 0.5 - lab.world.relative_to(lab.ship, lab.motion(lab.crew)).velocity;
      lab.world.set_control(lab.crew, {.jet = error * (1 / std::max(length(error), 1.0))});
    });
  };
  fly_to({0, -8, 0.5}, 15);
  lab.world.set_control(lab.crew, {});
  lab.world.advance(60);
  EXPECT_THAT(lab.aboard(lab.crew), IsNear(Vec3{0, -8, 0.5}, 0.1));
  fly_to({0, 0, 0.5}, 15);
  fly_to({0, 0, -0.2}, 5);
  EXPECT_EQ(lab.world.state(lab.crew).parent, lab.ship);
  EXPECT_EQ(lab.world.state(lab.crew).footing, Footing::standing);
}

TEST(Aboard, AnAttachmentMovesCollidesAndGoesWithItsParent) {
  Lab lab(plane);
  const ObjectId body = lab.world.add({.motion = at({0, 0, 5}), .mass = 100, .size = {1, 1, 1}});
  const ObjectId foot = lab.world.add({.motion = at({0, 0, 3}), .size = {3, 3, 0.2}, .parent = body});
  lab.world.advance(4);
  EXPECT_THAT(lab.point(body), IsNear(Vec3{0, 0, 2.1}, 0.005));
  EXPECT_TRUE(lab.world.state(foot).asleep);
  lab.world.set_motion(body, at({70, 0, 9}));
  EXPECT_THAT(lab.point(foot), IsNear(Vec3{70, 0, 7}, 0.005));
  EXPECT_THAT(refusal_of([&] { lab.world.set_parent(body, foot); }), HasSubstr("carried by it"));
  lab.world.remove(body);
  EXPECT_FALSE(lab.world.contains(foot));
}

TEST(Aboard, TheSameSceneGivesTheSamePathsAtTheOriginAndAt50Au) {
  const std::string planet =
      earth + "day = 20000\nsea_level = 0\nlayer = [{ wavelength = 300, amplitude = 20 }, { kind = 'stones' }]\n";
  std::vector<std::vector<Position>> paths;
  for (const std::string place : {"", "position = [7.5e12, 0, 0]\n"}) {
    Ship lab("gravity = 3", planet + place);
    const Ground ground = lab.world.ground();
    ObjectId last;
    for (int k = 0; k < 12; ++k) {
      Object object{.motion = ground.motion({20 + 0.001 * (k - k % 2), 30}, 3 + 2 * (k % 2)),
                    .mass = 200,
                    .form = k % 4 == 1 ? Form::cylinder : Form::box};
      if (k % 4 == 0)
        object.wheels = {
            {.position = {-1, 1, -0.6}, .drive = 90}, {.position = {1, 1, -0.6}}, {.position = {0, -1, -0.6}}};
      const ObjectId id = lab.world.add(object);
      if (k % 4 == 0) lab.world.set_control(id, {.throttle = 1});
      if (k % 4 == 3) lab.world.add_joint({.kind = JointKind::hinge, .first = last, .second = id});
      last = id;
    }
    lab.world.set_control(lab.crew, {{0.2, 0.3, 0}});
    lab.world.advance(10);
    for (std::vector<Position>& path = paths.emplace_back(); const ObjectId& id : lab.world.objects())
      path.push_back(lab.motion(id).position);
  }
  EXPECT_TRUE(paths[0] == paths[1]);
}

TEST(Aboard, ACheckpointKeepsShapesJointsParentsAndInputs) {
  Ship lab("gravity = 3\nfuel = 900\ntorque = 500\nengine = [{ force = 9000, exhaust_speed = 3000 }]");
  const ObjectId probe = lab.world.add({.motion = lab.world.motion_on(lab.ship, at({0, -9, 1})),
                                        .mass = 40,
                                        .points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                        .layer = 4});
  lab.world.add_joint(
      {.kind = JointKind::spring, .first = lab.ship, .second = probe, .stiffness = 30, .name = "tether"});
  lab.world.set_control(lab.ship, {.throttle = 0.5, .roll = 0.1});
  lab.world.advance(2);
  Lab copy(World::restore(lab.world.checkpoint()));
  for (World* world : {&lab.world, &copy.world}) world->advance(3);
  for (const ObjectId& id : lab.world.objects())
    EXPECT_LT(length(lab.motion(id).position - copy.motion(id).position), 0.01);
  EXPECT_EQ(copy.world.state(lab.ship).fuel, lab.world.state(lab.ship).fuel);
  EXPECT_EQ(copy.world.state(lab.crew).parent, lab.ship);
  EXPECT_EQ(copy.world.joint(copy.world.find_joint("tether")).stiffness, 30);
  EXPECT_EQ(copy.world.object(probe).layer, 4);
}

TEST(Orbits, AnObjectCoastsWhateverInputItIsLeftWith) {
  Lab lab("radius = 1e6\n[[object]]\nname = 'probe'\nat = [0, 0, 1e6]\nmass = 100\nvelocity = [2200, 0, 0]");
  Object craft{.motion = lab.world.orbit_motion({.semi_major_axis = 3e6}), .mass = 9, .engines = {{.force = 1}}};
  const ObjectId wreck = lab.world.add(craft);
  lab.world.set_control(wreck, {.throttle = 1});
  craft.engines.clear();
  lab.world.change(wreck, craft);
  lab.world.advance(10);
  for (const ObjectId id : {lab["probe"], wreck}) EXPECT_TRUE(lab.world.state(id).on_rails);
}

TEST(Orbits, TheCenterOfMassMovesAsATankEmpties) {
  Lab lab("radius = 1e6\ngravity = 0\n");
  // The engine pushes sideways at the height of the empty craft's center, and so turns only a craft that has fuel.
  const ObjectId id = lab.world.add({.motion = at({0, 0, 5e6}),
                                     .parts = {{.position = {0, 0, 4}, .size = {2, 2, 2}, .mass = 100},
                                               {.size = {2, 2, 2}, .mass = 900, .fuel = 800}},
                                     .engines = {{.direction = {0, 0, 1}, .force = 8000, .exhaust_speed = 10},
                                                 {.position = {0, 0, 2}, .direction = {1, 0, 0}, .force = 10}}});
  lab.world.set_control(id, {.throttle = 1});
  lab.world.advance(2);
  ASSERT_EQ(lab.world.state(id).fuel, 0);
  const Vec3 spin = lab.motion(id).angular_velocity;
  EXPECT_GT(length(spin), 0.1);
  lab.world.advance(5);
  EXPECT_THAT(lab.motion(id).angular_velocity, IsNear(spin, 0.01));
}

}  // namespace
}  // namespace stillpoint::test
