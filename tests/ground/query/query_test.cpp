#include <thread>

#include "ground/layers/segment_bounds.h"
#include "ground/mesh/collision_mesh.h"
#include "ground/query/ray_cast.h"
#include "ground/query/ray_march.h"
#include "ground/query/sampler.h"
#include "ground/query/site_batch.h"
#include "ground/query/sweep.h"
#include "support/errors.h"
#include "support/full_run.h"
#include "support/pyramids.h"

namespace stillpoint::engine::test {
namespace {

/// These pads and roads come before a layer and after the last. All are within 300 m of 10, 20.
constexpr const char* edited = R"(radius = 200000
layer = [
  { kind = "ridged", wavelength = 400, amplitude = 60 },
  { kind = "flatten", at = [10, 20], radius = 40, falloff = 25 },
  { wavelength = 9, amplitude = 1, mask = { of = "height", from = 30, to = 60 } },
  { kind = "flatten", at = [10.02, 20.01], radius = 0.4, falloff = 0.2, height = 130 },
  { kind = "flatten", path = [[9.98, 19.98], [10.01, 20.02, 90], [10.011, 19.99], [10.03, 20.03]], width = 6, falloff = 9 },
])";

struct Sample {
  std::string_view name;
  Body body;

  [[nodiscard]] Coordinates place(Random& random) const {
    if (name == "edited") return {10 + random.between(-0.03, 0.04), 20 + random.between(-0.03, 0.04)};
    if (!body.ground.pyramids().empty() && !body.ground.shape().flat()) return SamplePyramid::place(random);
    const Coordinates where = random_coordinates(body.ground.shape(), random);
    return body.ground.shape().flat() ? Coordinates{where.lat * 0.5, where.lon * 0.5} : where;
  }
  [[nodiscard]] Ray ray(Random& random, double altitude, double pitch, double range) const {
    const Shape& shape = body.ground.shape();
    const Coordinates where = place(random);
    const Site site = shape.site(where);
    return {shape.point({site, body.ground.height(site) + altitude}),
            shape.body_from_local(where) * local_direction(random.between(0, 360), pitch), range};
  }
};

std::vector<Sample> samples() {
  std::vector<Sample> all{
      {"edited", body_from(edited)},
      {"pebble", body_from("radius = 100\nlayer = [{ wavelength = 60, amplitude = 25 }]")},
      {"real", body_from(rich_real_keys())},
      {"real plane",
       body_from(cliff_keys(true, "", "{ kind = 'erosion', wavelength = 300, amplitude = 10, octaves = 4 }"))}};
  for (const std::string_view name : sample_names) all.push_back({name, sample_body(name)});
  return all;
}

std::vector<double> clearances(const Ground& ground, const std::vector<glm::dvec3>& points) {
  std::vector<Site> sites;
  std::vector<double> heights(points.size());
  sites.reserve(points.size());
  for (const glm::dvec3& point : points) sites.push_back(ground.shape().locate(point).site);
  ground.heights(sites, heights);
  for (std::size_t k = 0; k < points.size(); ++k) {
    heights[k] = ground.shape().contains(sites[k]) ? ground.shape().locate(points[k]).height - heights[k] : HUGE_VAL;
  }
  return heights;
}

std::optional<GroundHit> cast(const Ground& ground, const Ray& ray) {
  std::optional<GroundHit> hit;
  cast_rays(ground, {&ray, 1}, {&hit, 1});
  return hit;
}

TEST(SiteBatch, HasTheBitsAndTheErrorsOfSinglePlaces) {
  Random random(1);
  std::vector<Coordinates> places{{90, 360}, {-90, -0.0}, {45, 1e9}, {-45, -315}, {0, 135}};
  while (places.size() < 1000) places.push_back({random.between(-90, 90), random.between(-400, 400)});
  const Shape shape = Shape::wgs84();
  std::vector<Site> sites(places.size());
  for (const Simd simd : available_simd()) {
    find_sites(shape, simd, places, sites);
    for (std::size_t k = 0; k < places.size(); ++k) ASSERT_EQ(sites[k].at, shape.site(places[k]).at) << k;
  }
  for (const Coordinates& bad : {Coordinates{90.5, 0}, {NAN, 0}, {0, HUGE_VAL}}) {
    places[500] = bad;
    EXPECT_THROW(find_sites(shape, available_simd().back(), places, sites), Error);
  }
}

TEST(SegmentBounds, TheMarginBoundsTheGroundBetweenTwoSamplesAtEveryLength) {
  std::vector<Sample> all = samples();
  for (const char* keys : {", detail = 0, scale = 3", ", detail = 5"})
    all.push_back({keys, body_from(real_keys("", keys, ""))});
  for (const bool plane : {false, true})
    all.push_back({"real cliffs", body_from(cliff_keys(plane, ", detail = 0, scale = 3"))});
  for (const char* keys :
       {"kind = 'ridged', gain = 0.9, feedback = 10, rounding = 0.02", "kind = 'hybrid', bias = 2, drag = 0.5",
        "kind = 'heterogeneous', damping = 10", "kind = 'craters', density = 4, age = 0", "kind = 'dunes'",
        "kind = 'erosion', onset = 0.02, branching = 3", "kind = 'stones', density = 4",
        "warp = { amplitude = 2000 }, terrace = { step = 20, cliff = 0.05 }",
        "curve = [[0, 0], [10, 100], [50, 0]], mask = { of = 'slope', from = 0.2, to = 0.21 }"}) {
    const std::string layers =
        "radius = 1e6\nlayer = [{ wavelength = 8000, amplitude = 1500, octaves = 1 }, { wavelength = 1000, amplitude = "
        "200, octaves = 8, ";
    all.push_back({keys, body_from(layers + keys + " }]")});
  }
  for (const Sample& sample : all) {
    const Ground& ground = sample.body.ground;
    const Shape& shape = ground.shape();
    Sampler sampler(ground);
    Random random(3);
    for (int round = 0; round < 6000; ++round) {
      const double length = 0.01 * std::pow(std::min(shape.radius() / 5, sample.name == "edited" ? 300 : 5e4) / 0.01,
                                            random.between(0, 1));
      const Coordinates where = sample.place(random);
      const glm::dvec3 way = shape.body_from_local(where) * local_direction(random.between(0, 360), 0) * length;
      std::array<Site, 16> sites;
      for (int k = 0; k < 16; ++k) sites[k] = shape.moved(shape.site(where), way * (k / 15.0 - 0.5));
      std::array<double, 16> heights{};
      std::vector<float> readings;
      sampler.read(sites, heights, readings);
      sampler.segment_bounds().add(
          ground.program(), std::array<const float*, 2>{readings.data(), &readings[15 * ground.program().readings]},
          {shape.point({shape.site(where), 0}), length / 2}, length / 2);
      const double margin = sampler.margins()[0];
      // The tolerance allows for the rounding of float octaves, which the steepest curve here multiplies by ten.
      for (int k = 1; k < 15; ++k) {
        ASSERT_NEAR(heights[k], glm::mix(heights[0], heights[15], k / 15.0), margin + 3e-3)
            << sample.name << ", " << length << " m";
      }
    }
  }
}

TEST(Rays, AgreeWithABruteForceMarchAndHitWithinAMillimeterOfTheHeight) {
  for (const Sample& sample : samples()) {
    const Ground& ground = sample.body.ground;
    Random random(5);
    std::vector<Ray> rays;
    for (int k = 0; k < 240; ++k) {
      const double altitude = 0.05 * std::pow(k % 8 == 0 ? 1e9 : 1e4, random.between(0, 1));
      rays.push_back(sample.ray(random, altitude, k % 8 == 0 ? random.between(-90, -60) : random.between(-12, 3),
                                k % 8 == 0 ? HUGE_VAL : 100 * altitude));
    }
    std::vector<std::optional<GroundHit>> hits(rays.size());
    cast_rays(ground, rays, hits);
    for (std::size_t k = 0; k < rays.size(); ++k) {
      SCOPED_TRACE(std::string(sample.name) + " " + std::to_string(k));
      const std::optional<Range> span = shell_span(ground, rays[k], 0);
      const double end = hits[k] ? hits[k]->distance : std::min(rays[k].range, 1e8);
      std::vector<glm::dvec3> points;
      for (int step = 0; step <= 2000; ++step) {
        points.push_back(rays[k].at(glm::mix(span ? span->low : 0.0, end, 1 - std::pow(1 - step / 2000.0, 1.5))));
      }
      const std::vector<double> above = clearances(ground, points);
      ASSERT_GT(*std::ranges::min_element(above), -graze_depth - 1e-3);
      const std::optional<GroundHit> alone = cast(ground, rays[k]);
      ASSERT_EQ(alone ? alone->distance : -1, hits[k] ? hits[k]->distance : -1);
      if (!hits[k]) continue;
      EXPECT_NEAR(above.back(), 0, 1e-3);
      EXPECT_EQ(hits[k]->location.height, ground.height(hits[k]->location.site));
    }
    EXPECT_GT(std::ranges::count_if(hits, [](const auto& hit) { return hit.has_value(); }), 20) << sample.name;
  }
}

TEST(Rays, NeverStepOverAThinWallHoweverFarOff) {
  const Ground ground = body_from(
                            "size = 4e7\nlayer = [{ kind = 'flatten', path = [[1e7, -50], [1e7, 50]], width = 0.02, "
                            "falloff = 0, height = 3 }]")
                            .ground;
  for (const double distance : {1.0, 1234.5, 2.9e7}) {
    EXPECT_NEAR(cast(ground, {{1e7 - distance, 1, 2.9}, {1, 0, 0}}).value().distance, distance, 0.02);
    EXPECT_FALSE(cast(ground, {{1e7 - distance, 1, 3.01}, {1, 0, 0}}));
  }
}

TEST(Rays, HitSmoothBodiesAtTheAnalyticDistance) {
  const Ground globe = body_from("radius = 6371000").ground;
  const double horizon = std::sqrt(2 * 6371000 * 2.0 + 4);
  EXPECT_FALSE(cast(globe, {{6371002, 0, 0}, glm::normalize(glm::dvec3(-0.99 * horizon, 6371000, 0))}));
  EXPECT_TRUE(cast(globe, {{6371002, 0, 0}, glm::normalize(glm::dvec3(-1.01 * horizon, 6371000, 0))}));
  const GroundHit distant = cast(globe, {{7.5e12, 0.6 * 6371000, 0}, {-1, 0, 0}}).value();
  EXPECT_NEAR(distant.distance, 7.5e12 - 0.8 * 6371000, 0.01);
  EXPECT_LT(glm::distance(distant.normal, {0.8, 0.6, 0}), 1e-6);
  EXPECT_NEAR(cast(body_from("shape = 'wgs84'").ground, {{0, 0, 7e6}}).value().distance, 7e6 - 6356752.314245, 1e-4);

  const Ground plane = body_from("size = 100").ground;
  EXPECT_FALSE(cast(plane, {{51, 0, 9}}));
  EXPECT_EQ(cast(plane, {{60, 0, -3}, {-1, 0, 0}}).value().normal, glm::dvec3(1, 0, 0));
  EXPECT_FALSE(cast(plane, {{0, 0, 9}, {0, 0, -1}, 8.99}));
  EXPECT_FALSE(cast(plane, {{0, 0, 0}, {0, 0, 1}}));
  EXPECT_FALSE(cast(plane, {{0, 0, 0}, {0.8, 0, 0.6}}));
  EXPECT_EQ(cast(plane, {{0, 0, -5}, {0, 0, 1}}).value().distance, 0);
  EXPECT_EQ(cast(globe, {{0, 0, 0}}).value().distance, 0);
}

TEST(Rays, EndFromTheEdgeOfSpaceOnTheRoughestGround) {
  const Ground ground = body_from("radius = 1000\nlayer = [{ kind = 'stones', density = 4, amplitude = 2 }]").ground;
  for (int k = 0; k < 50; ++k) EXPECT_NEAR(cast(ground, {{1e14, 600, k}, {-1, 0, 0}}).value().distance, 1e14 - 800, 4);
}

TEST(Rays, EndEvenWhenTheySkimAWholePlane) {
  const Ground ground = body_from("size = 1e8\nlayer = [{ kind = 'stones', density = 0, octaves = 1 }]").ground;
  const Ray ray{{-5e7, 0, 0.01}, {1, 0, 0}};
  std::optional<GroundHit> hit;
  EXPECT_LT(cast_rays(ground, {&ray, 1}, {&hit, 1}), 2000000);
  EXPECT_FALSE(hit);
}

/// Returns the least distance from a point to the ground within `radius` of it, by brute force.
double distance_to_ground(const Ground& ground, const glm::dvec3& point, double radius, int half) {
  const Shape& shape = ground.shape();
  const Site middle = shape.locate(point).site;
  std::vector<Site> sites;
  for (int j = -half; j <= half; ++j) {
    for (int i = -half; i <= half; ++i)
      sites.push_back(shape.moved(middle, axes_around(shape.up(middle)) * glm::dvec3(i, j, 0) * (radius / half)));
  }
  std::vector<double> heights(sites.size());
  ground.heights(sites, heights);
  double least = HUGE_VAL;
  for (std::size_t k = 0; k < sites.size(); ++k)
    least = std::min(least, glm::distance(shape.point({sites[k], heights[k]}), point));
  return least;
}

TEST(Sweeps, TouchTheGroundAtTheirEndAndNowhereBefore) {
  for (const Sample& sample : samples()) {
    const Ground& ground = sample.body.ground;
    Random random(6);
    int hits = 0;
    for (int k = 0; k < 12; ++k) {
      const double radius = 0.05 * std::pow(60, random.between(0, 1));
      const Ray ray = sample.ray(random, 1 + 6 * radius, k % 3 == 0 ? -90 : random.between(-40, -3), 200 * radius);
      if (distance_to_ground(ground, ray.origin, radius, 10) < radius) continue;
      const double tolerance = sweep_tolerance(radius);
      Collider collider(ground);
      const std::optional<GroundHit> hit = sweep_sphere(collider, ray, radius, tolerance);
      const double end = hit ? hit->distance : ray.range;
      const int steps = case_count(10, 30);
      for (int step = 0; step <= steps; ++step) {
        ASSERT_GT(distance_to_ground(ground, ray.at(end * (1 - std::pow(1.0 * step / steps, 2))), radius, 12),
                  radius - 2 * tolerance)
            << sample.name << k;
      }
      if (!hit) continue;
      ++hits;
      EXPECT_NEAR(glm::distance(ground.shape().point(hit->location), ray.at(end)), radius, 3 * tolerance)
          << sample.name << k;
    }
    EXPECT_GE(hits, 4) << sample.name;
  }
}

TEST(Sweeps, WorkFromOrbitAndAcrossCubeEdgesAndMayLeaveWhatTheyTouch) {
  Collider globe(body_from("radius = 6371000").ground);
  for (const glm::dvec3& out : {glm::dvec3(1, 1, 1), glm::dvec3(-1, 1, 0), glm::dvec3(0, 0, -1)}) {
    for (const double radius : {0.01, 1000.0}) {
      const Ray ray{glm::normalize(out) * 4e7, -glm::normalize(out)};
      const double tolerance = sweep_tolerance(radius);
      EXPECT_NEAR(sweep_sphere(globe, ray, radius, tolerance).value().distance, 4e7 - 6371000 - radius, tolerance);
    }
  }
  Collider plane(body_from("size = 100").ground);
  EXPECT_FALSE(sweep_sphere(plane, {{0.3, 0, 0.5}, {0.6, 0.8, 0}, 40}, 0.5, 0.001));
  EXPECT_FALSE(sweep_sphere(plane, {{0, 0, 0.99}, {0.8, 0, 0.6}}, 1, 0.001));
  EXPECT_EQ(sweep_sphere(plane, {{0, 0, 0.99}, {0.8, 0, -0.6}}, 1, 0.001).value().distance, 0);
  EXPECT_NEAR(sweep_sphere(plane, {{50.6, 0, 9}}, 1, 0.001).value().distance, 8.2, 1e-6);
}

TEST(CollisionMesh, LiesOnTheGroundAndStatesAValidAndTightErrorBound) {
  for (const Sample& sample : samples()) {
    const Ground& ground = sample.body.ground;
    const Shape& shape = ground.shape();
    Random random(7);
    for (const double spacing : {0.05, 2.0, 300.0}) {
      if (spacing * 40 > shape.radius()) continue;
      const Region region = Region::square(shape, sample.place(random), 24 * spacing);
      const RegionMesh mesh = collision_mesh(ground, region, spacing);
      ASSERT_EQ(mesh.indices.size(), 24 * 24 * 6);
      const auto vertex = [&](std::size_t index) {
        return (mesh.origin - Position{}) + mesh.body_from_local * glm::dvec3(mesh.vertices[index]);
      };
      EXPECT_NEAR(clearances(ground, {vertex(77)})[0], 0, 0.002);
      double worst = 0;
      for (int k = 0; k < 1500; ++k) {
        const glm::dvec2 at(random.between(0, 24), random.between(0, 24));
        const Site site = region.site(at.x / 24, at.y / 24);
        const std::uint32_t* quad = &mesh.indices[6 * (static_cast<int>(at.y) * 24 + static_cast<int>(at.x))];
        const Triangle first{vertex(quad[0]), vertex(quad[1]), vertex(quad[2])};
        const Triangle second{vertex(quad[3]), vertex(quad[4]), vertex(quad[5])};
        const glm::dvec3 point = shape.point({site, ground.height(site)});
        worst = std::max(worst, std::min(first.gap(point).distance, second.gap(point).distance));
        ASSERT_GT(glm::dot(first.normal(), shape.up(site)), 0);
      }
      EXPECT_LE(worst, mesh.error) << sample.name << " " << spacing;
      EXPECT_TRUE(sample.name != "earthlike" || mesh.error < spacing) << mesh.error;
    }
  }
  const Ground ground = body_from("size = 1e6").ground;
  EXPECT_THAT(error_of([&] { collision_mesh(ground, Region::whole(ground.shape()), 1); }),
              HasSubstr("past the limit of 4194304"));
}

TEST(Queries, GiveTheSameBitsSinglyInBatchesAndFromManyThreads) {
  const Ground ground = preset_body("earthlike").ground;
  const std::vector<Site> sites = spread_sites(ground.shape(), 6);
  std::vector<glm::dvec3> normals(sites.size());
  std::vector<Surface> surfaces(sites.size());
  ground.normals(sites, 2, normals);
  ground.surfaces(sites, surfaces);
  std::vector<std::jthread> threads;
  threads.reserve(6);
  for (int thread = 0; thread < 6; ++thread) {
    threads.emplace_back([&] {
      for (std::size_t k = 0; k < sites.size(); ++k) {
        EXPECT_EQ(ground.normal(sites[k], 2), normals[k]);
        EXPECT_EQ(ground.surface(sites[k]).color, surfaces[k].color);
      }
    });
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
