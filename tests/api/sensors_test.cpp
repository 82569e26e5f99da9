// Rays, lidars and cameras on a site: that they agree with each other, and with what they were calibrated to.

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "stillpoint/scatter_model.h"
#include "stillpoint/site.h"
#include "stillpoint/stillpoint_site.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

constexpr Coordinates wooded_valley{50.085, -122.3066};

stillpoint::World level_world(const std::string& rest = "") {
  return stillpoint::World::from_memory("format = 1\n[[body]]\nsize = 10000\n" + rest);
}

double length_of(const Vec3& vector) { return std::hypot(vector.x, vector.y, vector.z); }

/// Returns the direction that a point of an undistorted picture sees, scaled to a depth of 1.
Vec3 sight_of(const Pinhole& camera, const Pose& pose, double u, double v) {
  const double x = (u - camera.intrinsics[2]) / camera.intrinsics[0];
  const double y = (v - camera.intrinsics[5]) / camera.intrinsics[4];
  const auto row = [&](int k) { return pose.matrix[k] * x + pose.matrix[k + 1] * y + pose.matrix[k + 2]; };
  return {row(0), row(4), row(8)};
}

/// The rays of the property test: exact and tolerant rays and a few sweeps, from a few points near one place.
std::vector<stillpoint::Ray> mixed_rays(const stillpoint::Site& site, int count) {
  std::mt19937 random(5);
  const auto within = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  std::vector<stillpoint::Ray> rays;
  for (int k = 0; k < count; ++k) {
    const double east = 3.0 * (k % 4);
    const stillpoint::Motion from = site.motion(Pose::at({east, 0, site.height(east, 0) + 2 + 8 * (k % 2)}));
    rays.push_back({.origin = from.position,
                    .direction = from.rotation * Vec3{within(-1, 1), within(-1, 1), within(-0.5, 0.2)},
                    .range = k % 7 == 0 ? 300.0 : 25.0,
                    .radius = k % 101 == 0 ? 0.3 : 0.0,
                    .tolerance = k % 3 == 0 ? 0.0 : 0.05,
                    .spread = k % 3 == 0 ? 0.0 : 0.002});
  }
  return rays;
}

using Answer = std::tuple<double, Hit::What, std::uint64_t, stillpoint::Position, double, double, double>;

/// Casts the rays in the given order and in batches of the given size, and returns the answers in their first order.
std::vector<Answer> answers_of(const stillpoint::World& world, const std::vector<stillpoint::Ray>& rays,
                               unsigned shuffle, std::size_t batch) {
  std::vector<std::size_t> order(rays.size());
  std::iota(order.begin(), order.end(), 0);
  if (shuffle != 0) std::ranges::shuffle(order, std::mt19937(shuffle));
  std::vector<stillpoint::Ray> ordered(rays.size());
  std::ranges::transform(order, ordered.begin(), [&](std::size_t k) { return rays[k]; });
  std::vector<Hit> hits(rays.size());
  for (std::size_t start = 0; start < rays.size(); start += batch) {
    const std::size_t size = std::min(batch, rays.size() - start);
    world.cast(std::span(ordered).subspan(start, size), std::span(hits).subspan(start, size));
  }
  std::vector<Answer> answers(rays.size());
  for (std::size_t k = 0; k < rays.size(); ++k) {
    const Hit& hit = hits[k];
    answers[order[k]] = {hit.distance, hit.what, hit.id, hit.position, hit.normal.x, hit.normal.y, hit.normal.z};
  }
  return answers;
}

TEST(Sensors, GiveTheSameBitsWhateverTheCacheTheOrderAndTheThreadsBeforeAndAfterEdits) {
  std::vector<std::jthread> host_threads;
  const auto post = [&](std::function<void()> task) { host_threads.emplace_back(std::move(task)); };
  for (const auto& [name, where] : {std::pair("earthlike", wooded_valley), {"moon", {35.26439, 45}}}) {
    const auto open = [&](const QueryOptions& queries) { return stillpoint::World::open(name, {.queries = queries}); };
    std::array worlds{open({.threads = 1}), open({.cache_budget = 0, .threads = 3}), open({.cache_budget = 100000}),
                      open({.threads = 3, .post_task = post})};
    const stillpoint::Site site(worlds[0], where);
    const std::vector<stillpoint::Ray> rays = mixed_rays(site, 2100);
    const std::vector<stillpoint::Location> ends = site.locations(std::array{Vec3{20, -30, 0}, Vec3{12, 40, 0}});
    const stillpoint::Flatten wall{
        .path = {{ends[0].where, ends[0].height + 3}, {ends[1].where}}, .radius = 1, .falloff = 0.5};
    std::vector<std::vector<Answer>> stages;
    for (int stage = 0; stage < 3; ++stage) {
      SCOPED_TRACE(testing::Message() << name << " " << stage);
      for (stillpoint::World& world : worlds) {
        if (stage == 1) world.flatten(wall);
        if (stage == 2) world.undo(1);
      }
      // This world has seen no earlier ground, and casts its rays in batches too small to share anything.
      stillpoint::World fresh = open({.cache_budget = 0});
      if (stage == 1) fresh.flatten(wall);
      const std::vector<Answer>& truth = stages.emplace_back(stage == 2 ? stages[0] : answers_of(fresh, rays, 0, 3));
      EXPECT_TRUE(answers_of(worlds[0], rays, 0, rays.size()) == truth);
      for (unsigned k = 0; k < worlds.size(); ++k)
        EXPECT_TRUE(answers_of(worlds[k], rays, k + 1, rays.size()) == truth) << k;
    }
    EXPECT_TRUE(stages[0] != stages[1]);
    EXPECT_GT(std::ranges::count(stages[0], What::scatter, [](const Answer& answer) { return std::get<1>(answer); }),
              3);
  }
  EXPECT_FALSE(host_threads.empty());
}

TEST(Sensors, APicturesDepthAndIdsAreThoseOfExactRaysOverForestAndRocks) {
  struct Shot {
    const char* world;
    Coordinates where;
    double altitude, pitch, fov;
  };
  for (const Shot& shot : {Shot{"earthlike", wooded_valley, 2, -15, 40},
                           {"earthlike", wooded_valley, 120, -90, 60},
                           {"earthlike", wooded_valley, 4000, -90, 2},
                           {"earthlike", wooded_valley, 4000, -70, 20},
                           {"moon", {-89.45661295, -137.39314804}, 1000, -90, 0.344}}) {
    SCOPED_TRACE(testing::Message() << shot.world << " " << shot.altitude);
    const stillpoint::Site site(stillpoint::World::open(shot.world), shot.where);
    const Pinhole camera = Pinhole::with_fov(shot.fov, 64, 48);
    const Vec3 eye{0, 0, shot.altitude};
    const Pose pose = Pose::of_camera(eye, {20, shot.pitch});
    const stillpoint::Picture picture = site.render(camera, pose, {.color = false});
    std::vector<Vec3> sights;
    sights.reserve(picture.depth.size());
    for (int k = 0; k < 64 * 48; ++k) sights.push_back(sight_of(camera, pose, k % 64, std::floor(k / 64.0)));
    const Returns rays = site.cast({&eye, 1}, sights);
    int depths = 0;
    int ids = 0;
    for (int k = 0; k < 64 * 48; ++k) {
      const double depth = rays.distance[k] / length_of(sights[k]);
      // A pixel covers a range of depths, which rays through its corners and edges find.
      std::vector<Vec3> around{sights[k]};
      for (int n = 0; n < 9 && std::abs(depth - picture.depth[k]) > depth / camera.intrinsics[0]; ++n)
        around.push_back(
            sight_of(camera, pose, k % 64 + (n % 3 - 1) / 2.0, std::floor(k / 64.0) + std::floor(n / 3.0) / 2 - 0.5));
      std::vector<double> covered =
          around.size() == 1 ? std::vector{rays.distance[k]} : site.cast({&eye, 1}, around).distance;
      for (std::size_t n = 0; n < around.size(); ++n) covered[n] /= length_of(around[n]);
      const auto [least, most] = std::ranges::minmax(covered);
      const double slack = 1 / camera.intrinsics[0];
      depths += picture.depth[k] >= least * (1 - slack) && picture.depth[k] <= most * (1 + slack) ? 1 : 0;
      ids += rays.id[k] == picture.id[k] && rays.what[k] == picture.what[k] && rays.kind[k] == picture.kind[k] ? 1 : 0;
    }
    EXPECT_GT(depths, 0.99 * 64 * 48);
    // A picture leaves out what is smaller than a pixel, and these pixels are large.
    EXPECT_GT(ids, 0.93 * 64 * 48);
    EXPECT_GT(std::ranges::count(picture.what, What::scatter), 30);
  }
}

TEST(Sensors, ARockHasOneIdAndTheShapeOfItsModelEverywhere) {
  const stillpoint::World world = stillpoint::World::open("moon");
  const stillpoint::Site site(world, {-89.45, -137.3});
  const std::vector<SiteInstance> rocks = site.scatter(60);
  const std::vector<stillpoint::ScatterInstance> listed = world.ground().scatter(site.origin().where, 61);
  ASSERT_GT(rocks.size(), 10U);
  for (const SiteInstance& rock : rocks) {
    const std::vector<float> positions = scatter_model(rock.kind, rock.variant).parts[0].positions;
    Vec3 top{0, 0, -unlimited};
    for (std::size_t k = 0; k < positions.size(); k += 3) {
      const Vec3 at = rock.rotation * Vec3{positions[k] * rock.scale.x, positions[k + 1] * rock.scale.y,
                                           positions[k + 2] * rock.scale.z};
      if (at.z + rock.position.z > top.z)
        top = {at.x + rock.position.x, at.y + rock.position.y, at.z + rock.position.z};
    }
    if (site.height(top.x, top.y) > top.z) continue;
    const Pose above = Pose::at({top.x, top.y, top.z + 500});
    const Returns beam = site.scan(Lidar::altimeter(), above);
    EXPECT_NEAR(beam.distance[0], 500, 1e-3);
    EXPECT_EQ(std::tie(beam.id[0], beam.kind[0]), std::tie(rock.id, rock.kind));
    const Hit hit =
        world.cast({.origin = site.motion(above).position, .direction = site.motion().rotation * Vec3{0, 0, -1}});
    const auto same = std::ranges::find(listed, rock.id, &stillpoint::ScatterInstance::id);
    ASSERT_NE(same, listed.end());
    EXPECT_EQ(std::tie(hit.id, hit.rule, hit.key), std::tie(rock.id, same->rule, same->key));
  }
}

TEST(Camera, EachPixelSeesThePointThatOpenCvProjectsThere) {
  const stillpoint::Site site(level_world(), {0, 0});
  const std::vector<double> k{-0.28, 0.07, 0.002, -0.001, 0.01, 0.02, 0.01, 0.003, 0.001, -0.002, 0.002, 0.001};
  const Pinhole camera{{70, 0.5, 30.2, 0, 64, 26.7, 0, 0, 1}, 64, 48, k};
  // From above a level plane, a depth says nothing about a direction. The depths from two tilted poses give both its
  // slopes.
  const auto depths = [&](const Attitude& attitude) {
    return site.render(camera, Pose::of_camera({0, 0, 10}, attitude), {.color = false}).depth;
  };
  const std::vector<float> pitched = depths({0, -45, 0});
  const std::vector<float> rolled = depths({0, -45, 90});
  for (int pixel = 0; pixel < 64 * 48; ++pixel) {
    const double y = 10 * std::numbers::sqrt2 / pitched[pixel] - 1;
    const double x = 10 * std::numbers::sqrt2 / rolled[pixel] - 1;
    const double r2 = x * x + y * y;
    const double radial =
        (1 + k[0] * r2 + k[1] * r2 * r2 + k[4] * r2 * r2 * r2) / (1 + k[5] * r2 + k[6] * r2 * r2 + k[7] * r2 * r2 * r2);
    const double u = x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + k[8] * r2 + k[9] * r2 * r2;
    const double v = y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y + k[10] * r2 + k[11] * r2 * r2;
    ASSERT_NEAR(70 * u + 0.5 * v + 30.2, pixel % 64, 1e-3);
    ASSERT_NEAR(64 * v + 26.7, std::floor(pixel / 64.0), 1e-3);
  }
  // This distortion folds over before the corners, which then see nothing.
  const stillpoint::Picture folded =
      site.render({{30, 0, 32, 0, 30, 24, 0, 0, 1}, 64, 48, {-0.3, 0, 0, 0}}, Pose::of_camera({0, 0, 10}, {0, -90}));
  EXPECT_EQ(std::tie(folded.what[0], folded.color[0], folded.what[24 * 64 + 32]),
            std::tuple(What::nothing, 0, What::ground));
}

TEST(Camera, RadianceIsAlbedoTimesTheSunsCosineAndIsZeroAtNight) {
  const stillpoint::Site site(level_world("atmosphere = false\nregolith = 0\nsurface = [{ color = '#808080' }]"),
                              {0, 0});
  const auto shot = [&](const Vec3& sun) {
    return site.render(Pinhole::with_fov(10, 4, 4), Pose::of_camera({0, 0, 50}, {0, -90}),
                       {.radiance = true, .exposure = 2.0, .sun = sun});
  };
  const double albedo = std::pow(128 / 255.0, 2.2);
  EXPECT_NEAR(shot({0, 0, 1}).radiance[0], albedo, 1e-3);
  EXPECT_NEAR(shot({0, 0, 1}).color[0], 255 * (1.055 * std::pow(2 * albedo, 1 / 2.4) - 0.055), 1);
  EXPECT_NEAR(shot({1, 0, 0.026}).radiance[0], albedo * 0.026, 1e-4);
  EXPECT_EQ(shot({1, 0, -0.3}).radiance[0], 0);
  EXPECT_EQ(shot({1, 0, -0.3}).color[0], 0);
}

TEST(Camera, AShadowAndItsPenumbraDoNotDependOnThePixelSize) {
  const stillpoint::Site site(
      level_world(
          "atmosphere = false\nregolith = 0\nsurface = [{ color = '#707070' }]\n"
          "layer = [{ kind = 'flatten', path = [[0, -3000, 100], [0, 3000, 100]], width = 200, falloff = 100 }]"),
      {3000, 0});
  for (const int width : {64, 1024}) {
    const double pixel = 1344.0 / width;
    const std::vector<float> row =
        site.render({{4000 / pixel, 0, (width - 1) / 2.0, 0, 4000 / pixel, 0, 0, 0, 1}, width, 1},
                    Pose::of_camera({0, 0, 4000}, {0, -90}),
                    {.color = false, .radiance = true, .sun = Vec3{-0.9993908, 0, 0.0348995}})
            .radiance;
    const auto reaches = [&](double share) {
      return 3000 - 672 + pixel / 3 * static_cast<double>(std::ranges::count_if(row, [&](float value) {
                            return value < share * row.back();
                          }));
    };
    EXPECT_NEAR(reaches(0.004), 2626, 25) << width;
    EXPECT_NEAR(reaches(0.5), 2964, 15) << width;
    EXPECT_NEAR(reaches(0.996), 3405, 30) << width;
  }
}

TEST(Camera, DepthStopsAtWaterOnlyIfAskedAndLabelsNameObjects) {
  stillpoint::World world = level_world("sea_level = 4");
  const stillpoint::Site site(world, {0, 0});
  const stillpoint::ObjectId box = world.add({.motion = site.motion(Pose::at({0, 0, 6})), .size = {2, 2, 2}});
  const Pose pose = Pose::of_camera({0, 0, 20}, {0, -90});
  const stillpoint::Picture wet = site.render(Pinhole::with_fov(40, 9, 9), pose, {.color = false});
  const stillpoint::Picture dry = site.render(Pinhole::with_fov(40, 9, 9), pose, {.color = false, .sea = false});
  EXPECT_EQ(std::tie(wet.depth[0], wet.what[0], dry.depth[0], dry.what[0]),
            std::tuple(16.0F, What::sea, 20.0F, What::ground));
  EXPECT_EQ(std::tie(wet.what[40], wet.id[40]), std::tuple(What::object, box.serial));
  EXPECT_NEAR(wet.depth[40], 13, 1e-4);
  EXPECT_NEAR(wet.normal[3 * 40 + 2], 1, 1e-6);
}

TEST(Camera, SeesTheShadowOfItsCarrierButNotTheCarrier) {
  stillpoint::World world = level_world("atmosphere = false");
  const stillpoint::Site site(world, {0, 0});
  Pose mount = Pose::of_camera({0, 0, 2}, {0, -90});
  mount.carrier = world.add({.motion = site.motion(Pose::at({0, 0, 5})), .size = {2, 2, 1}});
  PictureOptions options{.radiance = true, .sun = Vec3{0, 0, 1}};
  const stillpoint::Picture picture = site.render(Pinhole::with_fov(60, 9, 9), mount, options);
  EXPECT_THAT(picture.what, testing::Each(What::ground));
  EXPECT_LT(picture.radiance[std::size_t{3} * 40], 0.01 * picture.radiance[0]);
  options.unseen = mount.carrier;
  EXPECT_GT(site.render(Pinhole::with_fov(60, 9, 9), mount, options).radiance[std::size_t{3} * 40],
            0.5 * picture.radiance[0]);
}

TEST(Lidar, TurnsAboutItsCarriersCenterOfMassAndPassesThroughWhatItIgnoresToo) {
  stillpoint::World world = level_world();
  const stillpoint::Site site(world, {0, 0});
  const Lidar lidar = Lidar::spinning(1, 4, -90, -90);
  stillpoint::Object rover{.motion = site.motion(Pose::at({0, 0, 9})), .mass = 1};
  rover.motion.angular_velocity = rover.motion.rotation * Vec3{0, 0, 600};
  rover.center_of_mass = Vec3{0, 0.4, 0};
  Pose mount = Pose::at({0, 0.4, 0});
  mount.carrier = world.add(rover);
  const stillpoint::ObjectId trailer = world.add({.motion = site.motion(Pose::at({0, 0, 4})), .size = {5, 5, 1}});
  for (const Vec3& point : site.scan(lidar, mount, {.targets = {.ignore = trailer}}).point)
    EXPECT_LT(std::hypot(point.x, point.y - 0.4, point.z), 1e-3);
}

TEST(Lidar, MovesDuringItsSweepAndRidesOnAnObjectThatItDoesNotSee) {
  stillpoint::World world = level_world();
  const stillpoint::Site site(world, {0, 0});
  const Lidar lidar = Lidar::spinning(1, 4, -45, -45);
  const Returns moved = site.scan(lidar, Pose::at({0, 0, 2}), {.end = Pose::at({4, 0, 6}, {0, 0, 1, 1})});
  // Halfway through, the sensor has turned 45 degrees, and the beam points along its own -x.
  EXPECT_NEAR(moved.distance[2], 4 * std::numbers::sqrt2, 1e-6);
  EXPECT_NEAR(moved.point[2].x, 2 - 2 * std::numbers::sqrt2, 1e-6);
  EXPECT_NEAR(moved.point[2].y, -2 * std::numbers::sqrt2, 1e-6);

  stillpoint::Motion motion = site.motion(Pose::at({50, 0, 1}));
  motion.velocity = {0, 0, 20};
  Pose mount = Pose::at({0, 0, 2});
  mount.carrier = world.add({.motion = motion, .mobility = stillpoint::Mobility::kinematic, .size = {6, 6, 1}});
  const Returns ridden = site.scan(lidar, mount);
  EXPECT_THAT(ridden.what, testing::Each(What::ground));
  EXPECT_NEAR(ridden.point[0].x, 53, 1e-4);
  EXPECT_NEAR(ridden.distance[2], 4 * std::numbers::sqrt2, 1e-4);
  EXPECT_EQ(site.scan(lidar, Pose::at({50, 0, 3})).id[0], mount.carrier.serial);
  world.remove(mount.carrier);
  EXPECT_THROW(std::ignore = site.scan(lidar, mount), NotFound);
}

TEST(Lidar, ItsNoiseIsSeededAndHasTheStatedSize) {
  const stillpoint::Site site(level_world(), {0, 0});
  Lidar lidar{.directions = std::vector<Vec3>(20000, {0, 0, -3}), .noise = 0.03, .dropout = 0.1};
  const auto distances = [&](std::uint64_t seed) {
    return site.scan(lidar, Pose::at({0, 0, 5}), {.seed = seed}).distance;
  };
  std::vector<double> returned = distances(1);
  EXPECT_EQ(returned, distances(1));
  EXPECT_NE(returned, distances(2));
  EXPECT_NEAR(static_cast<double>(std::erase(returned, unlimited)), 2000, 150);
  double squares = 0;
  for (const double distance : returned) squares += (distance - 5) * (distance - 5);
  EXPECT_NEAR(std::sqrt(squares / static_cast<double>(returned.size())), 0.03, 0.001);
  lidar.min_range = 6;
  EXPECT_THAT(distances(1), testing::Each(unlimited));
  EXPECT_EQ(Lidar::named("vlp-16").directions.size(), 28800U);
}

TEST(Sensors, BadInputSaysWhatIsWrong) {
  const stillpoint::Site site(level_world(), {0, 0});
  const auto render = [&](const Pinhole& camera, const Pose& pose = {}) {
    return error_of([&] { return site.render(camera, pose); });
  };
  const Pinhole good = Pinhole::with_fov(60, 4, 4);
  EXPECT_THAT(render({{0, 0, 2, 0, 5, 2, 0, 0, 1}, 4, 4}), HasSubstr("singular"));
  EXPECT_THAT(render({{5, 0, 0, 0, 5, 0, 2, 2, 1}, 4, 4}), HasSubstr("transposed"));
  EXPECT_THAT(render({{NAN, 0, 2, 0, 5, 2, 0, 0, 1}, 4, 4}), HasSubstr("intrinsic matrix"));
  EXPECT_THAT(render({good.intrinsics, 4, 0}), HasSubstr("height"));
  EXPECT_THAT(render({good.intrinsics, 4, 4, {0.1, 0.2}}), HasSubstr("give 4, 5, 8, 12 or 14"));
  EXPECT_THAT(render(good, {{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1}}), HasSubstr("not rigid"));
  EXPECT_THAT(render(good, {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1}}), HasSubstr("reflection"));
  EXPECT_THAT(render(good, {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1}}), HasSubstr("last column"));
  Lidar lidar = Lidar::spinning();
  lidar.directions[9000] = lidar.directions[30000] = {};
  EXPECT_THAT(error_of([&] { return site.scan(lidar, {}); }), HasSubstr("beam 9000: the direction"));
  lidar.times.pop_back();
  EXPECT_THAT(error_of([&] { return site.scan(lidar, {}); }), HasSubstr("times"));
  EXPECT_THAT(error_of([&] { return site.cast(std::vector<Vec3>(2), lidar.directions); }), HasSubstr("2 origins"));
  EXPECT_THAT(error_of([&] { return site.cast({}, {}, {.spread = -1}); }), HasSubstr("spread"));
  EXPECT_THAT(error_of([] { return Lidar::named("vlp16"); }), HasSubstr("vlp-16"));
}

TEST(Sensors, TheCApiGivesWhatTheCppApiDoes) {
  const stillpoint::Site expected(stillpoint::World::open("earthlike"), wooded_valley);
  const std::size_t budget = 1 << 20;
  const stillpoint_world_options options{.size = sizeof options, .cache_budget = &budget, .threads = 1};
  stillpoint_world* world = nullptr;
  stillpoint_site* site = nullptr;
  stillpoint_lidar* lidar = nullptr;
  stillpoint_pose pose{};
  ASSERT_EQ(stillpoint_world_open("earthlike", &options, &world), STILLPOINT_OK);
  ASSERT_EQ(stillpoint_site_create(world, 0, {wooded_valley.lat, wooded_valley.lon}, nullptr, &site), STILLPOINT_OK);
  stillpoint_world_close(world);
  ASSERT_EQ(stillpoint_pose_of_camera({0, 0, 9}, {20, -40, 0}, &pose), STILLPOINT_OK);
  const Pose same = Pose::of_camera({0, 0, 9}, {20, -40, 0});

  ASSERT_EQ(stillpoint_make_spinning_lidar(4, 16, -20, 10, &lidar), STILLPOINT_OK);
  std::vector<double> numbers(64);
  std::vector<std::uint64_t> ids(64);
  const stillpoint_returns returns{.size = sizeof returns, .distance = numbers.data(), .id = ids.data()};
  ASSERT_EQ(stillpoint_site_scan(site, lidar, &pose, nullptr, 0, nullptr, &returns), STILLPOINT_OK);
  EXPECT_EQ(numbers, expected.scan(Lidar::spinning(4, 16, -20, 10), same).distance);
  const stillpoint_vec3 origin{0, 0, 9};
  ASSERT_EQ(stillpoint_site_cast(site, &origin, 1, lidar->directions, 64, 200, 0, 0, nullptr, &returns), STILLPOINT_OK);
  EXPECT_EQ(ids, expected.cast(std::array{Vec3{0, 0, 9}}, Lidar::spinning(4, 16, -20, 10).directions, {200}).id);
  stillpoint_free_lidar(lidar);

  std::vector<float> radiance(std::size_t{3} * 64);
  stillpoint_pinhole camera{.size = sizeof camera, .intrinsics = {9, 0, 4, 0, 9, 4, 0, 0, 1}, .width = 8, .height = 8};
  const stillpoint_picture picture{.size = sizeof picture, .radiance = radiance.data(), .sun = {1, 0, 1}};
  ASSERT_EQ(stillpoint_site_render(site, &camera, &pose, &picture), STILLPOINT_OK);
  EXPECT_EQ(
      radiance,
      expected.render({{9, 0, 4, 0, 9, 4, 0, 0, 1}, 8, 8}, same, {.radiance = true, .sun = Vec3{1, 0, 1}}).radiance);
  camera.intrinsics[0] = 0;
  EXPECT_EQ(stillpoint_site_render(site, &camera, &pose, &picture), STILLPOINT_BAD_INPUT);
  EXPECT_EQ(stillpoint_site_render(site, &camera, nullptr, &picture), STILLPOINT_NULL_ARGUMENT);

  ASSERT_EQ(stillpoint_site_height_grid(site, -4, -4, 1, 8, 8, numbers.data()), STILLPOINT_OK);
  EXPECT_EQ(numbers, expected.heights(SiteGrid{{-4, -4}, 1, 8, 8}));
  const double azimuth = 20;
  ASSERT_EQ(stillpoint_site_horizon(site, origin, &azimuth, 1, 0, nullptr, numbers.data()), STILLPOINT_OK);
  EXPECT_EQ(numbers[0], expected.horizon({0, 0, 9}, std::array{20.0})[0]);
  stillpoint_site_instance first{.size = sizeof first};
  std::size_t count = 0;
  ASSERT_EQ(stillpoint_site_scatter(site, 0, 0, 50, &first, 1, &count), STILLPOINT_OK);
  EXPECT_EQ(std::pair(count, first.id), std::pair(expected.scatter(50).size(), expected.scatter(50)[0].id));
  stillpoint_model_part hull{.size = sizeof hull};
  ASSERT_EQ(stillpoint_scatter_hull(STILLPOINT_BOULDER, 1, &hull), STILLPOINT_OK);
  EXPECT_EQ(std::vector(hull.positions, hull.positions + 3 * hull.vertex_count),
            scatter_model(ScatterKind::rock, 1).hull_positions);
  stillpoint_site_destroy(site);
}

}  // namespace
}  // namespace stillpoint::engine::test
