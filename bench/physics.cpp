// Measures the physics on one thread, through the public API. Unless a benchmark says otherwise, an item is one step of
// all its objects, so real time is 60 items per second.

#include <chrono>

#include <benchmark/benchmark.h>
#include <btBulletDynamicsCommon.h>
#include <malloc.h>

#include "spots.h"
#include "timing.h"

namespace stillpoint {
namespace {

constexpr double frame_step = 1.0 / 60;
/// A stony mountainside of `earthlike`.
constexpr Coordinates mountainside{42.56601, -60.49091};
constexpr Coordinates per_meter{1 / 111195.0, 1 / 81890.0};

Coordinates on_mountainside(double east, double north) {
  return {mountainside.lat + north * per_meter.lat, mountainside.lon + east * per_meter.lon};
}

void crowd_steps(benchmark::State& state, const Object& kind, std::size_t count) {
  World world = World::open("earthlike");
  const Ground ground = world.ground();
  std::vector<std::pair<ObjectId, Position>> starts;
  for (const auto& [where, heading] : spots_on_land(ground, count, 2)) {
    Object object = kind;
    object.motion = {.position = ground.position(where, kind.mobility == Mobility::walker ? 0 : 2),
                     .rotation = ground.rotation(where, {heading})};
    const ObjectId id = world.add(object);
    if (kind.mobility == Mobility::walker) world.set_control(id, {.velocity = {0, 1.5, 0}});
    starts.emplace_back(id, object.motion.position);
  }
  while (state.KeepRunning()) world.advance(frame_step);
  state.SetItemsProcessed(state.iterations());
  double covered = 0;
  for (const auto& [id, start] : starts) {
    const Vec3 way = world.state(id).motion.position - start;
    covered += std::hypot(way.x, way.y, way.z);
  }
  state.counters["mean_speed"] = covered / static_cast<double>(count) / world.time();
}

/// Steps the same boxes in a plain Bullet world, on a mesh of the same ground with 12.5 cm between its vertices.
/// Returns the seconds that the steps take, without those for making the mesh.
double bullet_on_baked_mesh(const Ground& ground, std::span<const Motion> boxes, int steps) {
  const Position origin = ground.position(mountainside, 0);
  const Quat level = ground.rotation(mountainside, {});
  const Quat to_level{-level.x, -level.y, -level.z, level.w};
  const auto local = [&](const Position& position) {
    const Vec3 point = to_level * (position - origin);
    return btVector3(point.x, point.y, point.z);
  };
  constexpr int side = 641;
  std::vector<btVector3> vertices;
  std::vector<int> indices;
  for (int k = 0; k < side * side; ++k) {
    const int row = k / side;
    vertices.push_back(local(ground.position(on_mountainside(0.125 * (k % side) - 40, 0.125 * row - 40), 0)));
    if (row > 0 && k % side > 0) indices.insert(indices.end(), {k - side - 1, k - side, k, k - side - 1, k, k - 1});
  }
  btTriangleIndexVertexArray triangles(static_cast<int>(indices.size() / 3), indices.data(), 3 * sizeof(int),
                                       side * side, vertices.front(), sizeof(btVector3));
  btBvhTriangleMeshShape mesh(&triangles, true);
  btBoxShape cube({0.5, 0.5, 0.5});
  btVector3 inertia;
  cube.calculateLocalInertia(50, inertia);
  std::vector<std::unique_ptr<btRigidBody>> bodies;
  bodies.push_back(std::make_unique<btRigidBody>(0.0, nullptr, &mesh));
  for (const Motion& box : boxes) {
    btRigidBody& body = *bodies.emplace_back(std::make_unique<btRigidBody>(50.0, nullptr, &cube, inertia));
    const Quat& turn = box.rotation;
    body.setCenterOfMassTransform(btTransform(
        btQuaternion(to_level.x, to_level.y, to_level.z, to_level.w) * btQuaternion(turn.x, turn.y, turn.z, turn.w),
        local(box.position)));
  }
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broad_phase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
  world.setGravity({0, 0, -9.81});
  for (const std::unique_ptr<btRigidBody>& body : bodies) {
    // Bullet multiplies the two coefficients.
    body->setFriction(std::sqrt(0.7));
    world.addRigidBody(body.get());
  }
  return seconds_for([&] {
    for (int step = 0; step < steps; ++step) world.stepSimulation(frame_step, 0);
  });
}

/// Drops 100 one-meter boxes, 4 m apart, which land and tumble for 3 s.
void tumbling_boxes(benchmark::State& state) {
  constexpr int steps = 180;
  double own = 0;
  double peer = 0;
  while (state.KeepRunning()) {
    World world = World::open("earthlike");
    const Ground ground = world.ground();
    std::vector<Motion> boxes;
    for (int k = 0; k < 100; ++k) {
      const int row = k / 10;
      const Coordinates where = on_mountainside(4.0 * (k % 10) - 18, 4.0 * row - 18);
      boxes.push_back(
          {.position = ground.position(where, 2), .rotation = ground.rotation(where, {37.0 * k, 23.0 * k, 11.0 * k})});
      world.add({.motion = boxes.back(), .mass = 50, .form = Form::box});
    }
    own += seconds_for([&] { world.advance(steps * frame_step); });
    peer += bullet_on_baked_mesh(ground, boxes, steps);
  }
  state.counters["steps_per_second"] = steps * static_cast<double>(state.iterations()) / own;
  state.counters["bullet_steps_per_second"] = steps * static_cast<double>(state.iterations()) / peer;
}

/// Drives 20 cars outward from the mountainside. No car could keep 30 m/s there by itself, so each is held to that
/// speed and kept on its wheels, and one that has stuck at a tree or a cliff is lifted past it.
void cars_on_new_ground(benchmark::State& state) {
  World world = World::open("earthlike");
  const Ground ground = world.ground();
  struct Car {
    ObjectId id;
    double heading;
    Position start;
  };
  std::vector<Car> cars;
  for (int k = 0; k < 20; ++k) {
    const double heading = 18.0 * k;
    const Coordinates where = on_mountainside(50 * std::sin(heading * std::numbers::pi / 180),
                                              50 * std::cos(heading * std::numbers::pi / 180));
    Object car{.motion = {.position = ground.position(where, 1.2), .rotation = ground.rotation(where, {heading})},
               .mass = 1000,
               .size = {1.6, 3.6, 0.6}};
    for (const double x : {-0.9, 0.9}) {
      for (const double y : {-1.3, 1.3}) car.wheels.push_back({.position = {x, y, -0.6}, .radius = 0.45, .drive = 900});
    }
    cars.push_back({world.add(car), heading, car.motion.position});
    world.set_control(cars.back().id, {.throttle = 1});
  }
  double touching = 0;
  while (state.KeepRunning()) {
    world.advance(frame_step);
    state.PauseTiming();
    for (const Car& car : cars) {
      touching +=
          std::ranges::any_of(world.wheels(car.id), [](const WheelState& wheel) { return wheel.load > 0; }) ? 1 : 0;
      const Motion now = world.state(car.id).motion;
      const Location here = ground.locate(now.position);
      const Coordinates ahead =
          ground.locate(now.position + ground.rotation(here.where, {car.heading}) * Vec3{0, 4, 0}).where;
      const double pitch = std::atan2(ground.height(ahead) - ground.height(here.where), 4) * 180 / std::numbers::pi;
      const Quat along = ground.rotation(here.where, {car.heading, pitch});
      const bool is_stuck = std::hypot(now.velocity.x, now.velocity.y, now.velocity.z) < 5;
      const double altitude = std::min(here.height - ground.height(here.where), 1.1);
      world.set_motion(car.id,
                       {.position = is_stuck ? ground.position(ahead, 1) : ground.position(here.where, altitude),
                        .rotation = along,
                        .velocity = along * Vec3{0, 30, 0}});
    }
    state.ResumeTiming();
  }
  state.SetItemsProcessed(state.iterations());
  double covered = 0;
  for (const Car& car : cars) {
    const Vec3 way = world.state(car.id).motion.position - car.start;
    covered += std::hypot(way.x, way.y, way.z);
  }
  state.counters["mean_speed"] = covered / 20 / world.time();
  state.counters["share_on_wheels"] = touching / 20 / static_cast<double>(state.iterations());
}

enum class Layout : std::uint8_t { apart, touching, on_one_spot, fixed_on_one_spot };

/// Compares adding 10,000 objects and taking six steps with doing so for 1,000, in time and in the memory that they
/// hold.
void ten_times_as_many(benchmark::State& state, Layout layout) {
  std::array<double, 2> seconds{};
  std::array<double, 2> bytes{};
  while (state.KeepRunning()) {
    for (const int which : {0, 1}) {
      const auto allocated = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
      World world = World::from_memory("format = 1\n[[body]]\nsize = 10000\n");
      const int count = which == 0 ? 1000 : 10000;
      const int side = static_cast<int>(std::sqrt(count / 4));
      const double before = allocated();
      seconds[which] += seconds_for([&] {
        for (int k = 0; k < count; ++k) {
          // Touching boxes lie in four layers, each of which is offset from the one below.
          const int layer = k / side / side;
          const int row = k / side % side;
          Vec3 point{k % side + 0.5 * (layer % 2), row + 0.5 * (layer % 2), 0.5 + layer};
          if (layout == Layout::apart) point = {8 * point.x + 500.0 * layer, 8 * point.y, 0.51};
          if (layout >= Layout::on_one_spot) point = {0, 0, 1};
          world.add({.motion = {.position = Position{} + point},
                     .mass = layout == Layout::fixed_on_one_spot ? 0.0 : 1.0,
                     .form = layout == Layout::on_one_spot ? Form::sphere : Form::box});
        }
        world.advance(6 * frame_step);
      });
      bytes[which] += allocated() - before;
    }
  }
  state.counters["seconds_for_1000"] = seconds[0] / static_cast<double>(state.iterations());
  state.counters["times_the_time"] = seconds[1] / seconds[0];
  state.counters["megabytes_for_1000"] = bytes[0] / 1e6 / static_cast<double>(state.iterations());
  state.counters["times_the_memory"] = bytes[1] / bytes[0];
}

/// An item is one second of the world's time, for 100 craft in low orbits of all inclinations.
void craft_on_rails(benchmark::State& state) {
  World world = World::open("terra");
  for (int k = 0; k < 100; ++k)
    world.add({.motion = world.orbit_motion({0, 6.7e6 + 4e3 * k, 0.0001 * k, 1.7 * k, 37.0 * k, 11.0 * k, 53.0 * k}),
               .mass = 1000,
               .size = {2, 2, 5}});
  constexpr int seconds_per_frame = 1667;
  while (state.KeepRunning()) world.advance(seconds_per_frame);
  state.SetItemsProcessed(state.iterations() * seconds_per_frame);
}

[[maybe_unused]] const bool physics_registered = [] {
  benchmark::RegisterBenchmark("physics/1000_walkers", crowd_steps, Object{.mobility = Mobility::walker, .radius = 0.3},
                               1000)
      ->Iterations(600);
  benchmark::RegisterBenchmark("physics/100_tumbling_boxes", tumbling_boxes)->Iterations(1);
  benchmark::RegisterBenchmark("physics/20_cars", cars_on_new_ground)->Iterations(1200)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("physics/100_craft_on_rails", craft_on_rails)->Iterations(300);
  for (const auto& [name, layout] : {std::pair("physics/scaling_apart", Layout::apart),
                                     {"physics/scaling_touching", Layout::touching},
                                     {"physics/scaling_on_one_spot", Layout::on_one_spot},
                                     {"physics/scaling_fixed_on_one_spot", Layout::fixed_on_one_spot}})
    benchmark::RegisterBenchmark(name, ten_times_as_many, layout)->Iterations(3);
  return true;
}();

}  // namespace
}  // namespace stillpoint
